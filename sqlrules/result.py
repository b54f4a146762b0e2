"""`Result`: a handle on a stored result, whose methods read it, apply its rules to baskets, and write it to files."""

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack, overload

import duckdb

from sqlrules import checks
from sqlrules.apply import evaluate, matches, revenue
from sqlrules.apply.baskets import BasketRequest
from sqlrules.apply.delivery import Destination
from sqlrules.db.connect import Database, pin
from sqlrules.db.job import run_job
from sqlrules.db.render import Query
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, require
from sqlrules.grid import cell_text
from sqlrules.help import documented
from sqlrules.options.arguments import (
    OF_METHODS,
    OF_OFFERS,
    SEGMENT_OF_CART,
    Applying,
    ByGroup,
    Offering,
    Ranking,
    Recounting,
)
from sqlrules.options.declaration import Group, Option
from sqlrules.options.mining import MAX_RESULTS
from sqlrules.options.source import Inherited, SourceOptions
from sqlrules.output import frames
from sqlrules.output.summary import SHOWN, Summary, summarize
from sqlrules.recommending.backtest import backtest
from sqlrules.recommending.offering import EVERY_SEGMENT, OfferOptions
from sqlrules.recommending.recommend import recommend
from sqlrules.recommending.recommend_all import recommend_all
from sqlrules.store import kinds
from sqlrules.store.layout import Kind
from sqlrules.store.places import Inventory
from sqlrules.store.stored import OpenResult, Stored, read_stored

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    from sqlrules.recommending.serving.recommender import Recommender

T = TypeVar("T")

_documented = partial(documented, SourceOptions.declared(), OF_METHODS)


@dataclass(frozen=True, eq=False)
class Result:
    """Rules, itemsets, themes or substitutes that are stored in a database.

    A result holds no rows and no lock. Each method reads the database anew, and fails if a later run has replaced the
    result. `print` shows its counts and best rows, and `len` gives its number of rows.

    Attributes
    ----------
    database
        The path or connection that holds it.
    notes
        What the run that made it had to say about the data. A result that was loaded has none.
    """

    database: Path | duckdb.DuckDBPyConnection
    _stored: Stored
    notes: tuple[str, ...] = ()
    _filters: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name of the result's main table."""
        return self._stored.name

    @property
    def kind(self) -> str:
        """What the result holds, such as "rules" or "themes"."""
        return self._stored.kind.name

    @property
    def baskets(self) -> int:
        """The number of baskets that were mined, over all segments."""
        return self._stored.run.baskets

    @property
    def engine(self) -> str | None:
        """The engine that counted the itemsets, or None for themes and substitutes."""
        return self._stored.run.engine

    def __len__(self) -> int:
        return self._use(lambda result: result.count())

    # Reading the result

    @_documented(
        condition=Option(
            checks.text, Group.QUESTION, "A SQL condition on a row's measures or labels, such as lift > 3."
        )
    )
    def filter(self, condition: str) -> Self:
        """Narrow the result to the rows that meet a SQL condition. The stored table stays as it is.

        Returns
        -------
        Result
            A result with the same methods, which see only those rows.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> len(rules), len(rules.filter("confidence = 1"))
        (2, 1)
        """
        narrowed = replace(self, _filters=(*self._filters, checks.text("filter", condition)))
        narrowed._use(lambda _: None)  # A mistake in the condition shows now, where it was made.
        return narrowed

    @_documented(n=Option(checks.whole, Group.OUTPUT, "The most rows to show."))
    def summary(self, n: int = SHOWN) -> str:
        """Describe the result in text, as `print` does.

        Returns
        -------
        str
            The counts, and a table of the best `n` rows. No two rules among them share an item.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tea"]])
        >>> rules.summary(1).partition(" (")[0]
        'rules: 2 rules, 3 itemsets, 2 items covered, 3 baskets'
        """
        summary = self._summarize(checks.whole("n", n))
        body = [f"\n{summary.caption}:", summary.grid.to_text()] if summary.grid.rows else []
        return "\n".join([*map(cell_text, summary.heading), *body])

    @_documented()
    def to_arrow(self, part: str | None = None) -> "pa.Table":
        """Read the result, or another of its parts, into Arrow.

        Returns
        -------
        pyarrow.Table
            The rows, best first. With `labels`, each column of items is followed by one of their labels.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> rules.to_arrow("itemsets")["items"].to_pylist()
        [['tonic'], ['gin'], ['gin', 'tonic']]
        """
        return self._use(lambda result: result.session.arrow(result.labelled_part(part)))

    @_documented()
    def to_pandas(self, part: str | None = None) -> "pd.DataFrame":
        """Read the result, or another of its parts, into pandas.

        Returns
        -------
        pandas.DataFrame
            The rows of `to_arrow`, with a Python list for each side of a rule.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]], min_confidence=1)
        >>> rules.to_pandas()[["antecedent", "consequent", "count"]]
          antecedent consequent  count
        0      [gin]    [tonic]      2
        """
        return frames.to_pandas(require("pandas", "to_pandas", "pandas"), self._arrow_for_frame(part))

    @_documented()
    def to_polars(self, part: str | None = None) -> "pl.DataFrame":
        """Read the result, or another of its parts, into Polars.

        Returns
        -------
        polars.DataFrame
            The rows of `to_arrow`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]], min_confidence=1)
        >>> rules.to_polars().select("antecedent", "consequent", "count").rows()
        [(['gin'], ['tonic'], 2)]
        """
        frame: pl.DataFrame = require("polars", "to_polars", "polars").DataFrame(self._arrow_for_frame(part))
        return frame

    def to_mlxtend(self) -> "pd.DataFrame":
        """Read rules or itemsets into the frame that mlxtend would give, for code that was written for it.

        Returns
        -------
        pandas.DataFrame
            The columns of mlxtend's `association_rules`, or for itemsets those of its `fpgrowth`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]], min_confidence=1)
        >>> rules.to_mlxtend()["antecedents"].tolist()
        [frozenset({'gin'})]
        """
        return self._use(frames.to_mlxtend)

    # Recommending

    @_documented(OF_OFFERS, segment=SEGMENT_OF_CART)
    def recommend(
        self,
        cart: Iterable[Any],
        n: int = 5,
        *,
        rank_by: Ranking | None = None,
        segment: Any = EVERY_SEGMENT,
        fill: bool = False,
        only: object = None,
    ) -> "pa.Table":
        """Offer one cart the best `n` items that it lacks.

        A rule applies if the cart holds all of its left side. To serve many carts, use `recommender`.

        Returns
        -------
        pyarrow.Table
            A row for each offer, best first: `item`, `rank`, and its best rule's `confidence`, `lift` and `rule_id`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> rules.recommend(["gin"])["item"].to_pylist()
        ['tonic']
        """
        wanted, items = self._offer_options(n, rank_by, fill, only), checks.spellings("cart", cart)
        return self._use(lambda result: recommend(result, items, wanted, segment))

    @overload
    def recommend_all(
        self, source: object = None, n: int = 5, *, into: None = None, **options: Unpack[Offering]
    ) -> "pa.Table": ...
    @overload
    def recommend_all(self, source: object = None, n: int = 5, *, into: str, **options: Unpack[Offering]) -> None: ...
    @_documented(OF_OFFERS)
    def recommend_all(
        self, source: object = None, n: int = 5, *, into: str | None = None, **options: Unpack[Offering]
    ) -> "pa.Table | None":
        """Offer every basket of a source the best `n` items that it lacks. By default, the source is what was mined.

        Returns
        -------
        pyarrow.Table, or None with `into`
            A row for each offer, with `basket` and the columns of `recommend`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> rules.recommend_all([["gin"], ["tea"]]).select(["basket", "item"]).to_pylist()
        [{'basket': 1, 'item': 'tonic'}]
        """
        return self._offer(kinds.RECOMMENDATIONS, recommend_all, source, n, into, **options)

    @overload
    def backtest(
        self, source: object = None, n: int = 10, *, into: None = None, **options: Unpack[Offering]
    ) -> "pa.Table": ...
    @overload
    def backtest(self, source: object = None, n: int = 10, *, into: str, **options: Unpack[Offering]) -> None: ...
    @_documented(OF_OFFERS)
    def backtest(
        self, source: object = None, n: int = 10, *, into: str | None = None, **options: Unpack[Offering]
    ) -> "pa.Table | None":
        """Hide one item of each basket, and see how often it is among the `n` offers for the rest.

        The baskets must not be the mined ones, on which rules always do well. Choose others with `where` or `source`.

        Returns
        -------
        pyarrow.Table, or None with `into`
            One row for the rules and one for best sellers, each with its `hit_rate`, `mrr` and `coverage`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"]] * 2 + [["tea"]] * 3)
        >>> rules.backtest([["gin", "tonic"]], n=1).select(["method", "hit_rate"]).to_pylist()
        [{'method': 'rules', 'hit_rate': 1.0}, {'method': 'best sellers', 'hit_rate': 0.0}]
        """
        return self._offer(kinds.BACKTEST, backtest, source, n, into, **options)

    @_documented(OF_OFFERS)
    def recommender(self, *, only: object = None) -> "Recommender":
        """Load the rules into memory, to serve one cart after another without a database.

        Returns
        -------
        Recommender
            An object whose `recommend` gives the offers of this result's. It is safe across threads, and pickles.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> [offer.item for offer in rules.recommender().recommend(["gin"])]
        ['tonic']
        """
        from sqlrules.recommending.serving.loading import load_recommender  # NumPy is slow to import.

        return self._use(partial(load_recommender, only=checks.items_or_source("only", only)))

    # Applying the rules to baskets

    @overload
    def matches(self, source: object = None, *, into: None = None, **options: Unpack[Applying]) -> "pa.Table": ...
    @overload
    def matches(self, source: object = None, *, into: str, **options: Unpack[Applying]) -> None: ...
    @_documented()
    def matches(
        self, source: object = None, *, into: str | None = None, **options: Unpack[Applying]
    ) -> "pa.Table | None":
        """List the baskets that hold each rule's left side. By default, the source is what was mined.

        Returns
        -------
        pyarrow.Table, or None with `into`
            Rows of `basket`, `rule_id` and `complete`, which says whether the basket holds the right side too.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]], min_confidence=1)
        >>> rules.matches([["gin"], ["gin", "tonic"]]).select(["basket", "complete"]).to_pylist()
        [{'basket': 1, 'complete': False}, {'basket': 2, 'complete': True}]
        """
        return self._apply(kinds.MATCHES, matches.matches, source, into, **options)

    @overload
    def evaluate(self, source: object = None, *, into: None = None, **options: Unpack[Recounting]) -> "pa.Table": ...
    @overload
    def evaluate(self, source: object = None, *, into: str, **options: Unpack[Recounting]) -> None: ...
    @_documented()
    def evaluate(
        self, source: object = None, *, into: str | None = None, **options: Unpack[Recounting]
    ) -> "pa.Table | None":
        """Count the rules again on any baskets, such as a later period's. By default, the source is what was mined.

        `by` counts each store or month apart, and `amount` adds revenue.

        Returns
        -------
        pyarrow.Table, or None with `into`
            A row for each rule, with its new counts and measures beside `mined_confidence` and `mined_lift`.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]], min_confidence=1)
        >>> rules.evaluate([["gin"], ["gin", "tonic"]]).select(["confidence", "mined_confidence"]).to_pylist()
        [{'confidence': 0.5, 'mined_confidence': 1.0}]
        """
        return self._apply(kinds.EVALUATION, evaluate.evaluate, source, into, **options)

    @overload
    def compare(
        self, a: str, b: str, source: object = None, *, into: None = None, **options: Unpack[Recounting]
    ) -> "pa.Table": ...
    @overload
    def compare(self, a: str, b: str, source: object = None, *, into: str, **options: Unpack[Recounting]) -> None: ...
    @_documented(
        a=Option(
            checks.text, Group.QUESTION, "A SQL condition on the rows, such as the earlier period.", metavar="SQL"
        ),
        b=Option(checks.text, Group.QUESTION, "The condition to compare it with. Both add to `where`.", metavar="SQL"),
    )
    def compare(
        self, a: str, b: str, source: object = None, *, into: str | None = None, **options: Unpack[Recounting]
    ) -> "pa.Table | None":
        """Tell which rules are stronger or weaker in the rows that meet `b` than in those that meet `a`.

        A rule has not changed just because its items sell more or less.

        Returns
        -------
        pyarrow.Table, or None with `into`
            A row for each rule, the clearest change first, with `change` and its counts in both subsets.

        Examples
        --------
        >>> import sqlrules
        >>> baskets = [["gin", "tonic"], ["tea"]] * 50 + [["gin"], ["tonic"]] * 50
        >>> rules = sqlrules.mine(":memory:", baskets, antecedent="gin")
        >>> rules.compare("basket <= 100", "basket > 100", baskets)["change"].to_pylist()
        ['weaker']
        """
        from sqlrules.apply.compare import compare  # NumPy is slow to import.

        work = partial(compare, a=checks.text("a", a), b=checks.text("b", b))
        return self._apply(kinds.COMPARISON, work, source, into, **options)

    @overload
    def shortlist(
        self, n: int = 5, source: object = None, *, into: None = None, **options: Unpack[Recounting]
    ) -> "pa.Table": ...
    @overload
    def shortlist(self, n: int = 5, source: object = None, *, into: str, **options: Unpack[Recounting]) -> None: ...
    @_documented(n=Option(checks.whole, Group.QUESTION, "The most rules to pick, in each segment."))
    def shortlist(
        self, n: int = 5, source: object = None, *, into: str | None = None, **options: Unpack[Recounting]
    ) -> "pa.Table | None":
        """Pick up to `n` rules that together cover most of the baskets with a target, and few others.

        All rules must have the target as their right side: mine them with `consequent`, or `filter` them.

        Returns
        -------
        pyarrow.Table, or None with `into`
            The rules in the order of their picking, with the share `covered` and the `precision` of the list so far.

        Examples
        --------
        >>> import sqlrules
        >>> baskets = [["gin", "tonic"]] * 3 + [["vodka", "tonic"]] * 2 + [["tea"]] * 5
        >>> rules = sqlrules.mine(":memory:", baskets, consequent="tonic")
        >>> rules.shortlist(2, baskets).select(["antecedent", "covered"]).to_pylist()
        [{'antecedent': ['gin'], 'covered': 0.6}, {'antecedent': ['vodka'], 'covered': 1.0}]
        """
        from sqlrules.apply.shortlist import shortlist  # NumPy is slow to import.

        return self._apply(kinds.SHORTLIST, partial(shortlist, n=checks.whole("n", n)), source, into, **options)

    @overload
    def revenue(
        self, amount: str, source: object = None, *, into: None = None, **options: Unpack[ByGroup]
    ) -> "pa.Table": ...
    @overload
    def revenue(self, amount: str, source: object = None, *, into: str, **options: Unpack[ByGroup]) -> None: ...
    @_documented()
    def revenue(
        self, amount: str, source: object = None, *, into: str | None = None, **options: Unpack[ByGroup]
    ) -> "pa.Table | None":
        """Sum the `amount` of the lines that the rules touch, each line once however many rules share it.

        Returns
        -------
        pyarrow.Table, or None with `into`
            One row, or one for each segment and value of `by`: the `baskets`, `lines` and `amount` that are touched,
            and the `total` of all lines.

        Examples
        --------
        >>> import sqlrules
        >>> sales = "FROM (VALUES (1, 'gin', 20), (1, 'tonic', 2), (2, 'tea', 3)) AS sales(id, product, price)"
        >>> rules = sqlrules.mine(":memory:", sales, basket="id", item="product", min_count=1)
        >>> rules.revenue("price").to_pylist()
        [{'baskets': 1, 'lines': 2, 'amount': 22.0, 'total': 25.0}]
        """
        amount = checks.text("amount", amount)
        return self._apply(kinds.REVENUE, revenue.revenue, source, into, amount=amount, **options)

    # Writing files

    @_documented(
        path=Option(checks.anything, Group.OUTPUT, "The file to write. It ends in .csv, .parquet, .jsonl or .xlsx.")
    )
    def export(self, path: str | Path, part: str | None = None) -> Path:
        """Write the result, or another of its parts, to a CSV, Parquet, JSON Lines or Excel file.

        The file is replaced whole or not at all. No item's name can run as a formula in a spreadsheet.

        Returns
        -------
        pathlib.Path
            The file that was written.

        Examples
        --------
        >>> import sqlrules
        >>> rules = sqlrules.mine(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["tonic"]])
        >>> rules.export("rules.csv").name
        'rules.csv'
        """
        from sqlrules.output.export import export

        return self._use(lambda result: export(result, path, part))

    @_documented(
        path=Option(checks.anything, Group.OUTPUT, "The file to write. It ends in .html."),
        verbatim=Option(
            checks.flag,
            Group.OUTPUT,
            "Show the source, conditions and item lists as they were written. By default the page holds no query, "
            "folder or literal, so that it can be passed on.",
        ),
    )
    def report(
        self,
        path: str | Path,
        source: object = None,
        *,
        amount: str | None = None,
        verbatim: bool = False,
        **options: Unpack[Inherited],
    ) -> Path:
        """Write the rules as one HTML page that works offline, for someone who knows the products but not SQL.

        The page's themes need the baskets that were mined, so pass a frame or a list again as `source`. With `amount`
        it shows revenue, which `source` or `where` may take from other baskets.

        Returns
        -------
        pathlib.Path
            The file that was written.

        Examples
        --------
        >>> import sqlrules
        >>> baskets = [["gin", "tonic"], ["gin", "tonic"], ["tonic"]]
        >>> sqlrules.mine(":memory:", baskets).report("rules.html", baskets).name
        'rules.html'
        """
        from sqlrules.output.report import write_report

        request = BasketRequest.of(source, {"amount": amount, **options}, takes={"amount"})
        return self._use(lambda result: write_report(result, path, request, checks.flag("verbatim", verbatim)))

    def __str__(self) -> str:
        return "\n".join([self.summary(), *(f"Note: {note}" for note in self.notes)])

    def __repr__(self) -> str:
        try:
            return str(self)
        except SqlRulesError as error:
            return f"<sqlrules.Result {self.name!r}: {error}>"

    def _repr_html_(self) -> str:
        summary = self._summarize(SHOWN)
        lines = [*summary.heading, *(f"Note: {note}" for note in self.notes)]
        table = f"<p><b>{summary.caption}</b></p>{summary.grid.to_html()}" if summary.grid.rows else ""
        return "".join(f"<p>{html.escape(line)}</p>" for line in lines) + table

    def _summarize(self, shown: int) -> Summary:
        return self._use(lambda result: summarize(result, shown))

    def _arrow_for_frame(self, part: str | None) -> "pa.Table":
        return self._use(lambda result: frames.arrow_for_frame(result.session, result.labelled_part(part)))

    def _offer_options(self, n: int, rank_by: str | None, fill: bool, only: object) -> OfferOptions:
        return OfferOptions.of(self._stored.columns[self._stored.kind.main.name], n, rank_by, fill, only)

    def _offer(
        self,
        kind: Kind,
        work: Callable[..., Query],
        source: object,
        n: int,
        into: str | None,
        rank_by: str | None = None,
        fill: bool = False,
        only: object = None,
        **arguments: Any,
    ) -> "pa.Table | None":
        """Apply a stage that makes offers, and so takes `OfferOptions` too."""
        work = partial(work, options=self._offer_options(n, rank_by, fill, only))
        return self._apply(kind, work, source, into, **arguments)

    def _apply(
        self,
        kind: Kind,
        work: Callable[[OpenResult, BasketRequest, Destination], Query],
        source: object,
        into: str | None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **arguments: Any,
    ) -> "pa.Table | None":
        """Run a stage on the rules and some baskets, and return its rows or write them to a table."""
        request = replace(BasketRequest.of(source, arguments, kind.needs), needs_baskets=into is not None)
        to = Destination.of(self.database, into, max_results)
        layout = kind.layout(request.given(self._stored.given))

        def answer(session: Session) -> Query:
            result = OpenResult(session, self._stored, self._filters)
            return result.labelled(work(result, request, to), kind.main.item_columns)

        def job(session: Session) -> "pa.Table | None":
            return to.deliver(session, layout, partial(answer, session))

        return run_job(self.database, "write" if to.into else "read", job, progress)

    def _use(self, work: Callable[[OpenResult], T]) -> T:
        """Do some work on the result, as one snapshot of the database shows it."""

        def job(session: Session) -> T:
            with session.transaction():
                return work(OpenResult(session, self._stored, self._filters))

        return run_job(self.database, "read", job)


def open_result(database: Database, name: str) -> Result:
    pinned = pin(database)

    def job(session: Session) -> Result:
        with session.transaction():
            inventory = Inventory(session)
            return Result(pinned, read_stored(session, inventory, inventory.find(name)))

    return run_job(pinned, "read", job)

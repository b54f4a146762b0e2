"""`Result`: a handle on a stored result."""

import html
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeAlias, TypeVar

import duckdb

from sqlrules import checks
from sqlrules.apply import evaluate, matches, revenue
from sqlrules.apply.backtest import backtest
from sqlrules.apply.baskets import BasketRequest
from sqlrules.apply.delivery import Destination
from sqlrules.apply.offering import EVERY_SEGMENT, OfferOptions, gather_only, spellings
from sqlrules.apply.recommend import recommend
from sqlrules.apply.recommend_all import recommend_all
from sqlrules.db.job import run_job
from sqlrules.db.render import Query
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, require
from sqlrules.grid import cell_text
from sqlrules.options import MAX_RESULTS
from sqlrules.output import frames
from sqlrules.output.summary import SHOWN, Summary, summarize
from sqlrules.store import kinds
from sqlrules.store.layout import Kind
from sqlrules.store.stored import OpenResult, Stored

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl
    import pyarrow as pa

    from sqlrules.apply.serving.recommender import Recommender

T = TypeVar("T")
Ranking: TypeAlias = Literal["score", "confidence", "lift", "leverage", "support", "adjusted_lift"]


@dataclass(frozen=True, eq=False)
class Result:
    """Rules or itemsets that are stored in a database.

    It holds no rows and no lock: each call reads the database anew, and fails if the result has been replaced.
    """

    database: Path | duckdb.DuckDBPyConnection
    _stored: Stored
    notes: tuple[str, ...] = ()
    _filters: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name of the main table."""
        return self._stored.name

    @property
    def kind(self) -> str:
        return self._stored.kind.name

    @property
    def baskets(self) -> int:
        """N, over all segments."""
        return self._stored.run.baskets

    @property
    def engine(self) -> str | None:
        return self._stored.run.engine

    def __len__(self) -> int:
        return self._use(lambda result: result.count())

    def filter(self, condition: str) -> Self:
        """The same result, narrowed by a SQL condition on its measures or labels, such as `"lift > 3"`."""
        narrowed = replace(self, _filters=(*self._filters, checks.text("filter", condition)))
        narrowed._use(lambda _: None)  # a mistake in the condition shows now, where it was made
        return narrowed

    def to_arrow(self, part: str | None = None) -> "pa.Table":
        """One part, best first: "rules", "itemsets", "items" or "measures". By default, what was mined."""
        return self._use(lambda result: result.session.arrow(result.labelled_part(part)))

    def to_pandas(self, part: str | None = None) -> "pd.DataFrame":
        """As `to_arrow`, with Python lists for the sides."""
        return frames.to_pandas(require("pandas", "to_pandas", "pandas"), self._arrow_for_frame(part))

    def to_polars(self, part: str | None = None) -> "pl.DataFrame":
        """As `to_arrow`."""
        frame: pl.DataFrame = require("polars", "to_polars", "polars").DataFrame(self._arrow_for_frame(part))
        return frame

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
        """The best `n` items that a cart lacks. Without `segment`, each is ranked apart.

        By default they rank by the sum of their rules' scores, or else by their best rule's confidence. With `fill`,
        best sellers take the empty places. `only` is what may be offered: a list, or a table or query of one column.
        """
        wanted, items = self._offer_options(n, rank_by, fill, only), spellings("cart", cart)
        return self._use(lambda result: recommend(result, items, wanted, segment))

    def recommend_all(
        self,
        source: object = None,
        n: int = 5,
        *,
        rank_by: Ranking | None = None,
        fill: bool = False,
        only: object = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """`recommend` for every basket. The other arguments are those of `matches`."""
        work = partial(recommend_all, options=self._offer_options(n, rank_by, fill, only))
        request, to = BasketRequest.of(source, options), Destination.of(self.database, into, max_results)
        return self._apply(kinds.RECOMMENDATIONS, work, request, to, progress)

    def backtest(
        self,
        source: object = None,
        n: int = 10,
        *,
        rank_by: Ranking | None = None,
        fill: bool = False,
        only: object = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """How often an item that is hidden from a basket is among the `n` offers for the rest, beside best sellers.

        The baskets must not be the mined ones: give `where` or `source`. The arguments are those of `recommend_all`.
        """
        work = partial(backtest, options=self._offer_options(n, rank_by, fill, only))
        request, to = BasketRequest.of(source, options), Destination.of(self.database, into, max_results)
        return self._apply(kinds.BACKTEST, work, request, to, progress)

    def recommender(self, *, only: object = None) -> "Recommender":
        """The rules in memory, for serving: its `recommend` needs no database. `only` holds for all its offers."""
        from sqlrules.apply.serving.loading import load_recommender  # NumPy is slow to import

        return self._use(partial(load_recommender, only=gather_only(only)))

    def matches(
        self,
        source: object = None,
        *,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """Each basket that holds a rule's antecedent, and whether it holds the consequent too.

        `source` is by default what was mined. `options` override the source options of the run, such as `basket`
        and `where`; another source inherits all but `where`. The rows go to the table `into`, or else are returned.
        """
        request, to = BasketRequest.of(source, options), Destination.of(self.database, into, max_results)
        return self._apply(kinds.MATCHES, matches.matches, request, to, progress)

    def evaluate(
        self,
        source: object = None,
        *,
        by: str | None = None,
        amount: str | None = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """The rules, recounted on any baskets.

        `by` is a SQL expression, for each value of which they are counted apart. `amount` is a line's value in SQL,
        such as "quantity * price", and adds revenue. The other arguments are those of `matches`.
        """
        request, to = BasketRequest.of(source, options, by, amount), Destination.of(self.database, into, max_results)
        return self._apply(kinds.EVALUATION, evaluate.evaluate, request, to, progress)

    def compare(
        self,
        a: str,
        b: str,
        source: object = None,
        *,
        by: str | None = None,
        amount: str | None = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """Which rules are stronger or weaker in `b` than in `a`, and do not merely sell more or less. Those come first.

        `a` and `b` are SQL conditions on the source's rows, added to `where`. The rest is as for `evaluate`.
        """
        from sqlrules.apply.compare import compare  # NumPy is slow to import

        work = partial(compare, a=checks.text("a", a), b=checks.text("b", b))
        request, to = BasketRequest.of(source, options, by, amount), Destination.of(self.database, into, max_results)
        return self._apply(kinds.COMPARISON, work, request, to, progress)

    def shortlist(
        self,
        n: int = 5,
        source: object = None,
        *,
        by: str | None = None,
        amount: str | None = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """Of rules with one consequent, up to `n` that together cover most of it. The rest is as for `evaluate`."""
        from sqlrules.apply.shortlist import shortlist  # NumPy is slow to import

        request, to = BasketRequest.of(source, options, by, amount), Destination.of(self.database, into, max_results)
        return self._apply(kinds.SHORTLIST, partial(shortlist, n=checks.whole("n", n)), request, to, progress)

    def revenue(
        self,
        amount: str,
        source: object = None,
        *,
        by: str | None = None,
        into: str | None = None,
        max_results: int = MAX_RESULTS,
        progress: bool | None = None,
        **options: Any,
    ) -> "pa.Table | None":
        """The baskets, lines and amount that the rules touch, each line once. The arguments are those of `evaluate`."""
        request = BasketRequest.of(source, options, by, checks.text("amount", amount))
        to = Destination.of(self.database, into, max_results)
        return self._apply(kinds.REVENUE, revenue.revenue, request, to, progress)

    def export(self, path: str | Path, part: str | None = None) -> Path:
        """Write one part as CSV, Parquet, JSON Lines or xlsx, by the path's extension."""
        from sqlrules.output.export import export

        return self._use(lambda result: export(result, path, part))

    def to_mlxtend(self) -> "pd.DataFrame":
        """The frame that mlxtend's `association_rules` returns."""
        return self._use(frames.to_mlxtend)

    def report(
        self,
        path: str | Path,
        source: object = None,
        *,
        amount: str | None = None,
        verbatim: bool = False,
        **options: Any,
    ) -> Path:
        """Write one HTML page that works offline. `amount` adds revenue, on the baskets that `evaluate` would read.

        Themes and chance need the mined baskets, so pass a frame again as `source`. The page holds no query, folder or
        literal, unless `verbatim` asks for the source and settings as written.
        """
        from sqlrules.output.report import write_report

        request = BasketRequest.of(source, options, amount=amount)
        return self._use(lambda result: write_report(result, path, request, checks.flag("verbatim", verbatim)))

    def summary(self, n: int = SHOWN) -> str:
        """The counts, and the best `n` rows. No two rules among them share an item."""
        summary = self._summarize(checks.whole("n", n))
        body = [f"\n{summary.caption}:", summary.grid.to_text()] if summary.grid.rows else []
        return "\n".join([*map(cell_text, summary.heading), *body])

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

    def _offer_options(self, n: int, rank_by: str | None, fill: bool, only: object) -> OfferOptions:
        return OfferOptions.of(self._stored.columns[self._stored.kind.main.name], n, rank_by, fill, only)

    def _summarize(self, shown: int) -> Summary:
        return self._use(lambda result: summarize(result, shown))

    def _arrow_for_frame(self, part: str | None) -> "pa.Table":
        return self._use(lambda result: frames.arrow_for_frame(result.session, result.labelled_part(part)))

    def _apply(
        self,
        kind: Kind,
        work: Callable[[OpenResult, BasketRequest, Destination], Query],
        request: BasketRequest,
        to: Destination,
        progress: bool | None,
    ) -> "pa.Table | None":
        request = replace(request, needs_baskets=to.into is not None)
        layout = kind.layout(request.given(self._stored.given))

        def answer(session: Session) -> Query:
            result = OpenResult(session, self._stored, self._filters)
            return result.labelled(work(result, request, to), kind.main.item_columns)

        def job(session: Session) -> "pa.Table | None":
            return to.deliver(session, layout, partial(answer, session))

        return run_job(self.database, "write" if to.into else "read", job, progress)

    def _use(self, work: Callable[[OpenResult], T]) -> T:
        """Do some work on the result, as one snapshot shows it."""

        def job(session: Session) -> T:
            with session.transaction():
                return work(OpenResult(session, self._stored, self._filters))

        return run_job(self.database, "read", job)

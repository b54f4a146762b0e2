"""Implement `Transactions` for baskets whose lines are in DuckDB."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.sources.lines import Lines
from sqlrules.sources.split import refuse_whole_baskets
from sqlrules.transactions.catalogue import catalogue_of
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.statistics import SizeCount, all_distinct, count_items, segment, summarise

if TYPE_CHECKING:
    from sqlrules.counting.integer_baskets import IntegerBaskets

SQL = SqlFile("transactions/local")

_NEARLY_ONE = 1.1


@dataclass(frozen=True)
class EncodedBaskets:
    """The lines of the frequent items as integers, which an engine in this process mines."""

    lines: Table  # Columns: basket, rank, weight (a search weight). Repeated lines are included.
    weighted: bool  # If this is false, every weight is 1.
    # The figures below serve for estimates. They were taken before infrequent items were left out.
    sizes: list[SizeCount]
    baskets: int
    distinct_baskets: int
    line_count: int

    def as_lists(self) -> Query:
        """Return the query of one row per basket: basket, ranks (ascending and distinct) and weight."""
        return SQL.query("baskets", lines=self.lines)


@dataclass
class LocalTransactions(Transactions):
    """Baskets whose lines are in a DuckDB table, so that SQL answers every question about them."""

    _session: Session
    _lines: Lines
    _basket_code: Sql  # This expression on `line` gives each basket an integer of its own.
    _qualifying: dict[tuple[Table, ...], Scratch] = field(default_factory=dict)

    quick_to_search = True
    way_to_ignore_case = "ignore_case=True"

    def encode(self, items: FrequentItems) -> EncodedBaskets:
        """Keep only the lines of the frequent items, with integers for baskets and items, and with search weights."""
        statistics, weights = self.statistics, items.weights
        lines: Relation = self._lines.table
        if weights.required:
            lines = SQL.query(
                "weighed_lines",
                lines=lines,
                qualifying=self._baskets_with(weights.required),
                same_segment=self._same_segment,
                weight=weights.of(snippet("line.weight"), snippet("if(other.basket IS NULL, 0, line.weight)")),
            )
        encoded = SQL.query(
            "encoded_lines", lines=lines, items=items.table, code=self._basket_code, same_segment=self._same_segment
        )
        return EncodedBaskets(
            self._session.view(encoded),
            self._lines.weighted or bool(weights.required),
            statistics.sizes,
            statistics.baskets,
            statistics.distinct_baskets,
            statistics.line_count,
        )

    def leave_snapshot(self) -> None:
        if self._session.has_own_transaction:
            if not isinstance(self._lines.rows, Scratch):
                self._session.freeze(self._lines.rows)
            self._session.commit()

    def lines_in_baskets(self, feature: str) -> Table:
        return self._lines.table

    def integer_baskets(self, items: Table) -> "IntegerBaskets":
        from sqlrules.counting.integer_baskets import LocalBaskets  # NumPy is slow to import.

        lines, has_buyers = self._lines, "customer" in self._lines.types
        numbered = SQL.query(
            "lines_as_ids",
            lines=lines.table,
            items=items,
            code=self._basket_code,
            customer=snippet("customer") if has_buyers else None,
            same_segment=self._same_segment,
        )
        return LocalBaskets(self._session, items, numbered, self.statistics.line_count, lines.weighted, has_buyers)

    def count_items_with(self, required: tuple[Table, ...]) -> Relation:
        lines, baskets = self._lines, self._baskets_with(required)
        kept = SQL.query("qualifying_lines", lines=lines.table, qualifying=baskets, same_segment=self._same_segment)
        return count_items(self._session, kept, lines.segmented, lines.weighted)

    def commonest_item(self) -> Query:
        return self._on_lines_and_counts("commonest_item")

    def common_pair(self) -> Query:
        return self._on_lines_and_counts("common_pair")

    def _on_lines_and_counts(self, block: str) -> Query:
        lines, statistics = self._lines, self.statistics
        return SQL.query(block, lines=lines.table, item_counts=statistics.item_counts, segments=statistics.segments)

    def _baskets_with(self, required: tuple[Table, ...]) -> Scratch:
        if required not in self._qualifying:
            lines = self._lines
            each = [
                SQL.query("baskets_with", lines=lines.table, listed=listed, segment=segment(lines.segmented)).named(
                    f"with_list_{number}"
                )
                for number, listed in enumerate(required)
            ]
            query = SQL.query("qualifying_baskets", each_list=build.union_all("each_list", each), lists=len(required))
            self._qualifying[required] = self._session.table(query)
        return self._qualifying[required]

    @property
    def _same_segment(self) -> Sql:
        return snippet("line.segment IS NOT DISTINCT FROM other.segment" if self._lines.segmented else "true")


def read_transactions(session: Session, lines: Lines) -> LocalTransactions:
    """Count the baskets and items of some lines, and refuse a source whose items look like whole baskets."""
    session.report("Counting baskets and items")
    sizes, basket_code = _basket_sizes(session, lines)
    item_counts = count_items(session, lines.table, lines.segmented, lines.weighted)
    statistics = summarise(session, sizes, item_counts, SQL.query("skipped_rows", rows=lines.rows), lines.segmented)
    has_few_pairs = statistics.line_count < _NEARLY_ONE * statistics.distinct_baskets
    if has_few_pairs and lines.options.shape != "wide" and not lines.options.split:
        refuse_whole_baskets(session, item_counts, has_no_pairs=statistics.sizes[0].lines == 1)
    return LocalTransactions(statistics, catalogue_of(session, lines, snippet("weight")), session, lines, basket_code)


def _basket_sizes(session: Session, lines: Lines) -> tuple[Scratch, Sql]:
    """Count baskets by size, and choose an integer code for each, since integers sort far faster than text."""
    weight = snippet("weight") if lines.weighted else 1
    baskets = SQL.query("basket_lengths", lines=lines.table, segment=segment(lines.segmented), weight=weight)
    if not lines.segmented and lines.types["basket"].id in types.SMALL_INTEGERS:
        return session.table(SQL.query("sizes", baskets=baskets)), snippet("line.basket")
    code = snippet("hash(line.segment, line.basket)" if lines.segmented else "hash(line.basket)")
    coded = session.table(SQL.query("basket_codes", baskets=baskets, code=code))
    sizes = session.table(SQL.query("sizes", baskets=coded))
    if not all_distinct(session, coded, snippet("code")):
        code = SQL.expression("basket_number")
    session.drop(coded)
    return sizes, code

"""How many baskets there are, how long they are, and how often each item occurs."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.sources import weights

SQL = SqlFile("transactions/statistics")


class SizeCount(NamedTuple):
    """The baskets that have one number of lines."""

    lines: int
    baskets: int
    weight: int


@dataclass(frozen=True)
class Statistics:
    """Counts of lines. Repeated lines are not yet merged, so an item's count is an upper bound."""

    segmented: bool
    segments: Scratch  # segment_no, segment, baskets
    item_counts: Scratch  # segment, item, count
    segment_sizes: Table  # segment, lines, baskets, weight
    sizes: list[SizeCount]  # the same over all segments, longest first
    skipped: Query  # segment, rows: the rows without a basket key

    @property
    def baskets(self) -> int:
        """Each counted as often as its weight says."""
        return sum(size.weight for size in self.sizes)

    @property
    def distinct_baskets(self) -> int:
        return sum(size.baskets for size in self.sizes)

    @property
    def line_count(self) -> int:
        return sum(size.lines * size.baskets for size in self.sizes)


def summarise(session: Session, sizes: Table, item_counts: Scratch, skipped: Query, segmented: bool) -> Statistics:
    """`sizes` is of (segment, lines, baskets, weight)."""
    segments = session.table(SQL.query("segments", sizes=sizes))
    histogram = [SizeCount(*row) for row in session.run(SQL.query("size_histogram", sizes=sizes))]
    statistics = Statistics(segmented, segments, item_counts, sizes, histogram, skipped)
    weights.check_total(statistics.baskets)
    return statistics


def count_items(session: Session, lines: Relation, segmented: bool, weighted: bool) -> Scratch:
    return session.table(SQL.query("item_counts", lines=lines, segment=segment(segmented), total=total(weighted)))


def segment(segmented: bool) -> Sql | None:
    """The segment column, or a constant that DuckDB need not hash where there are no segments."""
    return snippet("segment") if segmented else None


def total(weighted: bool) -> Sql:
    return snippet("sum(weight)" if weighted else "count(*)")


def all_distinct(session: Session, table: Table, value: Sql) -> bool:
    return bool(session.value(SQL.query("all_distinct", table=table, value=value)))

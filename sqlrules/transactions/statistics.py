"""Count how many baskets there are, how long they are, and how often each item occurs."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.sources import weights

SQL = SqlFile("transactions/statistics")


class SizeCount(NamedTuple):
    """The number and the total weight of the baskets that have exactly `lines` lines."""

    lines: int
    baskets: int
    weight: int


@dataclass(frozen=True)
class Statistics:
    """The counts of a source's baskets and items. Repeated lines count too, so an item's count is an upper bound."""

    segmented: bool
    segments: Scratch  # Columns: segment_no, segment, baskets.
    item_counts: Scratch  # Columns: segment, item, count.
    segment_sizes: Table  # Columns: segment, lines, baskets, weight.
    sizes: list[SizeCount]  # These are the basket sizes over all segments, longest first.
    skipped: Query  # This counts the rows without a basket key. Columns: segment, rows.

    @property
    def baskets(self) -> int:
        """The number of baskets, each counted as often as its weight says."""
        return sum(size.weight for size in self.sizes)

    @property
    def distinct_baskets(self) -> int:
        return sum(size.baskets for size in self.sizes)

    @property
    def line_count(self) -> int:
        return sum(size.lines * size.baskets for size in self.sizes)


def summarise(session: Session, sizes: Table, item_counts: Scratch, skipped: Query, segmented: bool) -> Statistics:
    """Build the statistics from the item counts and `sizes`, a table of (segment, lines, baskets, weight)."""
    segments = session.table(SQL.query("segments", sizes=sizes))
    histogram = [SizeCount(*row) for row in session.run(SQL.query("size_histogram", sizes=sizes))]
    statistics = Statistics(segmented, segments, item_counts, sizes, histogram, skipped)
    weights.check_total(statistics.baskets)
    return statistics


def count_items(session: Session, lines: Relation, segmented: bool, weighted: bool) -> Scratch:
    """Count the lines of each item in each segment, by their weights. Columns: segment, item, count."""
    return session.table(SQL.query("item_counts", lines=lines, segment=segment(segmented), total=total(weighted)))


def segment(segmented: bool) -> Sql | None:
    """Return the segment column, or None if there are no segments, since DuckDB need not hash a constant NULL."""
    return snippet("segment") if segmented else None


def total(weighted: bool) -> Sql:
    """Return the SQL aggregate that counts rows, by their weights if they have any."""
    return snippet("sum(weight)" if weighted else "count(*)")


def all_distinct(session: Session, table: Table, value: Sql) -> bool:
    """Return whether `value` is different in every row of the table."""
    return bool(session.value(SQL.query("all_distinct", table=table, value=value)))

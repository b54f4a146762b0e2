"""The first pass over the lines: how many baskets there are, and how often each item occurs."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets.remote import Remote
from sqlrules.sources.lines import Lines
from sqlrules.sources.weights import MOST_BASKETS


@dataclass(frozen=True)
class Size:
    """The baskets that have one number of lines."""

    lines: int
    baskets: int
    weight: int


@dataclass(frozen=True)
class Census:
    """Counts of lines. Repeated lines are not yet merged, so an item's count is an upper bound."""

    lines: Lines
    basket_code: Sql  # an integer for each basket, as an expression on `line`
    segments: Scratch  # segment_no, segment, baskets
    item_counts: Scratch  # segment, item, count
    sizes: list[Size]
    skipped: Sql  # a query of (segment, rows): the rows without a basket key
    remote: Remote | None = None  # if given, it holds the baskets, and `lines` only sums them up

    def __post_init__(self) -> None:
        if self.baskets > MOST_BASKETS:
            raise SqlRulesError(f"The weights add up to {self.baskets:,}; the limit is {MOST_BASKETS:,}.")

    @property
    def baskets(self) -> int:
        return sum(size.weight for size in self.sizes)

    @property
    def distinct_baskets(self) -> int:
        return sum(size.baskets for size in self.sizes)

    @property
    def line_count(self) -> int:
        return sum(size.lines * size.baskets for size in self.sizes)

    def name_segment(self, text: str | None) -> str | None:
        """A segment's value as a message shows it, or None if there are no segments."""
        return ("NULL" if text is None else repr(text)) if self.lines.segmented else None


def take_census(session: Session, lines: Lines) -> Census:
    session.report("Counting baskets and items")
    sizes, basket_code = _basket_sizes(session, lines)
    segments, histogram = sum_up_sizes(session, sizes)
    item_counts = count_items(session, lines.table, lines.segmented, lines.weighted)
    return Census(lines, basket_code, segments, item_counts, histogram, sql("itemsets/skipped_rows", rows=lines.rows))


def sum_up_sizes(session: Session, sizes: Table) -> tuple[Scratch, list[Size]]:
    """A census's `segments` and `sizes`, from a table of (segment, lines, baskets, weight)."""
    segments = session.table("segments", sql("itemsets/segments", sizes=sizes))
    return segments, [Size(*row) for row in session.run(sql("itemsets/size_histogram", sizes=sizes))]


def count_items(session: Session, lines: Table, segmented: bool, weighted: bool) -> Scratch:
    return session.table(
        "item_counts", sql("itemsets/item_counts", lines=lines, segment=segment(segmented), total=total(weighted))
    )


def segment(segmented: bool, of: str = "segment") -> Sql | None:
    """The segment column, or a constant that DuckDB need not hash where there are no segments."""
    return snippet(of) if segmented else None


def total(weighted: bool) -> Sql:
    return snippet("sum(weight)" if weighted else "count(*)")


def _basket_sizes(session: Session, lines: Lines) -> tuple[Scratch, Sql]:
    """Count baskets by size, and choose their codes: sorting integers is far faster than sorting text."""
    query = sql(
        "itemsets/baskets_seen",
        lines=lines.table,
        segment=segment(lines.segmented),
        weight=snippet("weight") if lines.weighted else 1,
    )
    if not lines.segmented and lines.types["basket"].id in types.SMALL_INTEGERS:
        return session.table("sizes", sql("itemsets/basket_sizes", baskets=query)), snippet("line.basket")
    code = snippet("hash(line.segment, line.basket)" if lines.segmented else "hash(line.basket)")
    baskets = session.table("basket_codes", sql("itemsets/basket_codes", baskets=query, code=code))
    sizes = session.table("sizes", sql("itemsets/basket_sizes", baskets=snippet("FROM $baskets", baskets=baskets)))
    if not all_distinct(session, baskets, snippet("code")):
        code = snippet("dense_rank() OVER (ORDER BY line.segment ASC, line.basket ASC)")
    session.drop(baskets)
    return sizes, code


def all_distinct(session: Session, table: Table, value: Sql) -> bool:
    return bool(
        session.value(snippet("SELECT count(DISTINCT $value) = count(*) FROM $table", value=value, table=table))
    )

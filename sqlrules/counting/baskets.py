"""Lines as integers, with a number for each basket and an id for each item that is looked for."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from duckdb.sqltypes import DuckDBPyType

from sqlrules.counting.keys import converted, item_key
from sqlrules.db.render import Query, Relation, SqlFile, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.sources import weights
from sqlrules.sources.lines import Lines

if TYPE_CHECKING:
    from sqlrules.counting.integer_baskets import IntegerBaskets

SQL = SqlFile("counting/baskets")


@dataclass(frozen=True)
class WantedItems:
    """The items of the itemsets to look for."""

    items: Relation  # Columns: segment_no, item. Repeats are allowed.
    segments: Relation  # Columns: segment_no, segment.
    item_type: DuckDBPyType
    segment_type: DuckDBPyType


@dataclass(frozen=True)
class NumberedBaskets:
    """The tables of some lines in integers, and a few totals over them."""

    items: Scratch  # Columns: id, segment_no, item, key, lines. Ids ascend from the item that has the fewest lines.
    groups: Scratch  # Columns: group_no, group_value. There is a row for each value of `by`, or one row without it.
    baskets: Scratch  # Columns: basket_no (from 0), segment_no (-1 if unknown), group_no, basket, weight.
    lines: Scratch  # Columns: basket_no, id, amount. These are the wanted items' lines, with repeats.
    all_lines: Query  # Columns: basket_no, segment_no, group_no, key, weight, amount, is_ancestor, lineage, customer.
    total: int  # This is N, the summed weight of the baskets.
    in_unknown_segments: int
    absent_items: int


def number_baskets(session: Session, lines: Lines, wanted: WantedItems) -> NumberedBaskets:
    """Number the baskets, their groups and the wanted items, and store the wanted items' lines in those numbers."""
    session.report("Reading the baskets")
    grouped = "by" in lines.types
    own_key = item_key(snippet("item"), lines.types["item"], wanted.item_type, lines)
    keyed = SQL.query(
        "keyed_lines",
        lines=in_segments(lines.table, lines, wanted),
        key=own_key,
        group_value=identifier("by") if grouped else None,
        amount=snippet("amount") if "amount" in lines.types else None,
        is_ancestor=snippet("is_ancestor") if lines.same_row_pairs else False,
        lineage=snippet("lineage") if lines.same_row_pairs else own_key,
        customer=snippet("customer") if "customer" in lines.types else None,
    )
    key = item_key(snippet("item"), wanted.item_type, wanted.item_type, lines)
    items = session.table(SQL.query("numbered_items", wanted=wanted.items, key=key, lines=keyed))
    groups = session.table(SQL.query("groups", lines=keyed) if grouped else SQL.query("one_group"))
    baskets = session.table(SQL.query("numbered_baskets", lines=keyed, groups=groups))
    same_group = snippet("line.group_value IS NOT DISTINCT FROM basket.group_value") if grouped else True
    all_lines = SQL.query("lines_in_baskets", lines=keyed, baskets=baskets, same_group=same_group)
    numbered = session.table(SQL.query("numbered_lines", lines=all_lines, items=items))
    total, in_unknown_segments, absent_items = session.row(SQL.query("totals", baskets=baskets, items=items))
    weights.check_total(total)
    return NumberedBaskets(items, groups, baskets, numbered, all_lines, total, in_unknown_segments, absent_items)


def integer_baskets(session: Session, lines: Lines, numbered: NumberedBaskets) -> "IntegerBaskets":
    """Return the numbered baskets with all their items, for the kernels.

    Each group of each segment has item ids, and a `segment_no`, of its own.
    """
    from sqlrules.counting.integer_baskets import LocalBaskets  # NumPy is slow to import

    items = session.table(SQL.query("items_of_groups", lines=numbered.all_lines))
    as_ids = session.table(SQL.query("lines_of_groups", lines=numbered.all_lines, items=items))
    return LocalBaskets(session, items, as_ids, as_ids.rows, lines.weighted, "customer" in lines.types)


def in_segments(rows: Relation, lines: Lines, wanted: WantedItems) -> Query:
    """Add to each row the `segment_no` by which the wanted items know its `segment`, or -1 if they do not."""
    if not lines.segmented:
        return SQL.query("in_one_segment", rows=rows)
    segment = converted(snippet("line.segment"), lines.types["segment"], wanted.segment_type)
    return SQL.query("in_segments", rows=rows, segments=wanted.segments, segment=segment)

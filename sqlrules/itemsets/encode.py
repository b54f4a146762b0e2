"""Turning lines into integers: everything that an engine needs, and nothing of the user's types."""

from dataclasses import dataclass

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, joined, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.census import Census, count_items, segment
from sqlrules.itemsets.named_items import NamedItems

# When every result must hold one of some named items, only baskets with such an item can make an itemset
# worth having. Those baskets then carry their weight twice: in the high half of a 64-bit number, which
# decides what is frequent, and in the low half, which is the count. The engines just add weights.
_FOCUS = 2**32
_MOST_FOCUSED_BASKETS = 2**31 - 1
_COMMON_SHARE = 0.5  # items in more of the baskets spare less work than the weights add


@dataclass(frozen=True)
class Encoded:
    """The items that may be frequent, numbered, and the lines in those numbers.

    `id` numbers the (segment, item) pairs from 1 in the order of results; `rank` does so commonest first.
    No two segments share a number, so the engines mine them all at once without knowing of them.
    """

    census: Census
    segments: Scratch  # segment_no, segment, baskets, min_count
    items: Scratch  # id, rank, segment_no, segment, item, key, count, baskets, min_count
    dictionary: Table  # one row of lists, for looking up by id: item_by_id, key_by_id
    lines: Table  # basket, rank, weight
    conflicts: Scratch | None  # rank, other: pairs that no itemset may hold
    weighted: bool
    focused: bool

    def plain_count(self, count: Sql) -> Sql:
        """The number of baskets in a sum of the lines' weights."""
        return snippet("($count) % $focus", count=count, focus=_FOCUS) if self.focused else count

    def holds_any(self, condition: Sql, ids: Sql) -> Sql:
        """Whether a list of ids has an item that meets a condition."""
        return sql("itemsets/holds_any", items=self.items, condition=condition, ids=ids)


def encode(session: Session, census: Census, segments: Scratch, named: NamedItems) -> Encoded:
    lines, item_counts, baskets = census.lines.table, census.item_counts, snippet("baskets")
    segmented = census.lines.segmented
    focused = census.baskets <= _MOST_FOCUSED_BASKETS and any(
        _is_rare(session, census, each) for each in named.required
    )
    if focused:
        if census.remote:
            item_counts = census.remote.focus(named.required, _FOCUS)
        else:
            lines = _focus(session, lines, named, segmented)
            item_counts = count_items(session, lines, segmented, weighted=True)
        baskets = snippet("baskets * ($focus + 1)", focus=_FOCUS)
    items = session.table(
        "items",
        sql(
            "itemsets/items",
            item_counts=item_counts,
            segments=segments,
            usable=named.usable,
            text=types.as_text(snippet("item"), census.lines.types["item"]),
            baskets=baskets,
            scale=_FOCUS if focused else 1,
        ),
    )
    coded = sql("itemsets/coded_lines", lines=lines, items=items, code=census.basket_code, same=_same(segmented))
    pairs = census.lines.same_row_pairs
    return Encoded(
        census,
        segments,
        items,
        session.table(
            "dictionary",
            sql("itemsets/dictionary", items=items, item=types.uncollated(snippet("item"), census.lines.types["item"])),
        ),
        session.view("coded_lines", coded),
        session.table("conflicts", sql("itemsets/conflicts", pairs=pairs, items=items)) if pairs else None,
        weighted=focused or census.lines.weighted,
        focused=focused,
    )


def _is_rare(session: Session, census: Census, items: Table) -> bool:
    query = snippet(
        "SELECT sum(count) FROM $counts SEMI JOIN $items USING (item)", counts=census.item_counts, items=items
    )
    return bool(session.value(query) <= _COMMON_SHARE * census.baskets)


def _focus(session: Session, lines: Table, named: NamedItems, segmented: bool) -> Table:
    holders = [
        sql("itemsets/holders", lines=lines, named=table, segment=segment(segmented)) for table in named.required
    ]
    in_focus = session.table("in_focus", joined("INTERSECT", holders))
    query = sql("itemsets/focused_lines", lines=lines, in_focus=in_focus, same=_same(segmented), focus=_FOCUS)
    return session.view("focused_lines", query)


def _same(segmented: bool) -> Sql:
    return snippet("line.segment IS NOT DISTINCT FROM other.segment" if segmented else "true")

"""`keep`, `containing` and `max_length`: which of the frequent itemsets `mine_itemsets` returns."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.named_items import NamedItems
from sqlrules.options import Options

# Each itemset is compared with its subsets of one item fewer: who goes, and when.
_DROPPED = {
    "closed": ("subset.key", "subset.count = superset.count"),
    "maximal": ("subset.key", "true"),
    "generators": ("superset.key", "coalesce(subset.count, $baskets) = superset.count"),
}


def spare_length(options: Options) -> int:
    """Whether an itemset is closed or maximal shows in its supersets, so the search goes one item further."""
    return int(options.keep in ("closed", "maximal"))


def wanted_itemsets(
    session: Session, encoded: Encoded, itemsets: Scratch, named: NamedItems, options: Options
) -> Scratch:
    if options.keep == "all" and not options.containing:
        return itemsets
    query = snippet("FROM $itemsets", itemsets=itemsets)
    if options.keep != "all":
        baskets = encoded.plain_count(snippet("item.baskets"))
        dropped, condition = (snippet(each, baskets=baskets) for each in _DROPPED[options.keep])
        query = sql(
            "itemsets/condense",
            itemsets=itemsets,
            supersets=fan_out(session, itemsets),
            items=encoded.items,
            dropped=dropped,
            when=condition,
        )
    if options.max_length:
        query = snippet("FROM ($query) WHERE len(ids) <= $length", query=query, length=options.max_length)
    if options.containing:
        holds = encoded.holds_any(named.holds("containing"), snippet("ids"))
        query = snippet("FROM ($query) WHERE $holds", query=query, holds=holds)
    return session.table("wanted_itemsets", query)

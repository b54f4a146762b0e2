"""`keep`, `containing` and `max_length`: which of the frequent itemsets `mine_itemsets` returns."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.named_items import NamedItems
from sqlrules.options import Options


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
        dropped = sql(
            "itemsets/not_maximal" if options.keep == "maximal" else "itemsets/same_count",
            supersets=fan_out(session, itemsets),
            items=encoded.items,
            itemsets=itemsets,
            dropped=snippet("subset" if options.keep == "closed" else "superset"),
            baskets=encoded.plain_count(snippet("item.baskets")),
        )
        query = snippet("FROM $itemsets ANTI JOIN ($dropped) USING (key)", itemsets=itemsets, dropped=dropped)
    if options.max_length:
        query = snippet("FROM ($query) WHERE len(ids) <= $length", query=query, length=options.max_length)
    if options.containing:
        holds = encoded.holds_any(named.holds("containing"), snippet("ids"))
        query = snippet("FROM ($query) WHERE $holds", query=query, holds=holds)
    return session.table("wanted_itemsets", query)

"""`keep`, `containing` and `max_length`: which of the frequent itemsets `mine_itemsets` returns."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems


def spare_length(options: Options) -> int:
    """Whether an itemset is closed or maximal shows in its supersets, so the search goes one item further."""
    return int(options.keep in ("closed", "maximal"))


def wanted_itemsets(
    session: Session, items: FrequentItems, itemsets: Scratch, constraints: ItemConstraints, options: Options
) -> Scratch:
    if options.keep == "all" and not options.containing:
        return itemsets
    query = snippet("FROM $itemsets", itemsets=itemsets)
    if options.keep != "all":
        dropped = sql(
            "itemsets/not_maximal" if options.keep == "maximal" else "itemsets/same_count",
            supersets=fan_out(session, itemsets),
            items=items.table,
            itemsets=itemsets,
            dropped=snippet("subset" if options.keep == "closed" else "superset"),
        )
        query = snippet("FROM $itemsets ANTI JOIN ($dropped) USING (key)", itemsets=itemsets, dropped=dropped)
    if options.max_length:
        query = snippet("FROM ($query) WHERE len(ids) <= $length", query=query, length=options.max_length)
    if options.containing:
        holds = items.holds_any(constraints.lists("containing"), snippet("ids"))
        query = snippet("FROM ($query) WHERE $holds", query=query, holds=holds)
    return session.table("wanted_itemsets", query)

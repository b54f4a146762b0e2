"""`keep`, `containing` and the lengths: which of the frequent itemsets `mine_itemsets` returns."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Relation, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import FrequentItemsets, Search

SQL = SqlFile("itemsets/condense")


def wanted_itemsets(session: Session, search: Search, found: FrequentItemsets) -> Scratch:
    if not found.table.rows or (search.keep == "all" and not search.containing and search.min_length == 1):
        return found.table
    kept = _condensed(session, search, found)
    containing = search.items.holds_any(search.containing, snippet("ids")) if search.containing else True
    lengths = {"min_length": search.min_length, "max_length": search.max_length}
    wanted = session.table(SQL.query("wanted_itemsets", itemsets=kept, containing=containing, **lengths))
    session.drop(found.table)
    if wanted.rows > search.max_results:
        raise Overflow(session.value(SQL.query("item_of_fullest_segment", itemsets=wanted, items=search.items.table)))
    return wanted


def _condensed(session: Session, search: Search, found: FrequentItemsets) -> Relation:
    itemsets, items = found.table, search.items
    if search.keep == "all":
        return itemsets
    if search.can_be_direct and found.engine == "fpgrowth":
        return SQL.query(f"{search.keep}_of_candidates", candidates=itemsets, segments=items.thresholds)
    subsets = SQL.query("subsets", itemsets=fan_out(session, itemsets), items=items.table)
    if search.keep == "maximal":
        return SQL.query("maximal", itemsets=itemsets, subsets=subsets)
    same_count = SQL.query("subsets_of_same_count", subsets=subsets, itemsets=itemsets)
    return SQL.query(search.keep, itemsets=itemsets, same_count=same_count)

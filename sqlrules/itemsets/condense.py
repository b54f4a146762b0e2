"""`keep`, `containing` and the lengths: which of the frequent itemsets `mine_itemsets` returns."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Relation, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.search import Search

SQL = SqlFile("itemsets/condense")


def wanted_itemsets(session: Session, search: Search, itemsets: Scratch) -> Scratch:
    if search.keep == "all" and not search.containing and search.min_length == 1:
        return itemsets
    kept = _condensed(session, search, itemsets)
    containing = search.items.holds_any(search.containing, snippet("ids")) if search.containing else True
    lengths = {"min_length": search.min_length, "max_length": search.max_length}
    return session.table(SQL.query("wanted_itemsets", itemsets=kept, containing=containing, **lengths))


def _condensed(session: Session, search: Search, itemsets: Scratch) -> Relation:
    if search.keep == "all":
        return itemsets
    subsets = SQL.query("subsets", itemsets=fan_out(session, itemsets), items=search.items.table)
    if search.keep == "maximal":
        return SQL.query("maximal", itemsets=itemsets, subsets=subsets)
    same_count = SQL.query("subsets_of_same_count", subsets=subsets, itemsets=itemsets)
    return SQL.query("closed" if search.keep == "closed" else "generators", itemsets=itemsets, same_count=same_count)

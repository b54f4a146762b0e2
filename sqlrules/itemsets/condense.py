"""Picking the frequent itemsets that `mine_itemsets` returns, by `keep`, `containing` and the limits on length."""

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Query, Relation, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import FrequentItemsets, Search
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("itemsets/condense")

_OF_CANDIDATES = {"closed": "closed_candidates", "maximal": "maximal_candidates", "generators": "generator_candidates"}


def wanted_itemsets(session: Session, search: Search, found: FrequentItemsets) -> Scratch:
    """Return the found itemsets that the search asks for. Raise Overflow if they exceed `max_results`."""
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


def pick(session: Session, items: FrequentItems, itemsets: Scratch, keep: str) -> Query:
    """Return a query that picks the "closed" or "maximal" itemsets, or the "generators", from all frequent ones."""
    subsets = SQL.query("subsets", itemsets=fan_out(session, itemsets), items=items.table)
    same_count = SQL.query("subsets_of_same_count", subsets=subsets, itemsets=itemsets)
    return SQL.query(keep, itemsets=itemsets, subsets=subsets, same_count=same_count)


def _condensed(session: Session, search: Search, found: FrequentItemsets) -> Relation:
    if search.keep == "all":
        return found.table
    if search.can_be_direct and found.engine == "fpgrowth":
        return SQL.query(_OF_CANDIDATES[search.keep], candidates=found.table, segments=search.items.thresholds)
    return pick(session, search.items, found.table, search.keep)

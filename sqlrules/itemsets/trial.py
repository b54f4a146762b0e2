"""Trying a threshold with a small limit, which stops a search that would be large."""

from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow, rules_per_itemset
from sqlrules.itemsets.search import FindItemsets, Search


def try_search(find_itemsets: FindItemsets, search: Search) -> Scratch | None:
    try:
        return find_itemsets(search).table
    except Overflow:
        return None


def most_rules(session: Session, itemsets: Scratch, least_size: int = 2) -> int:
    """How many rules there would be if all were confident."""
    sizes = session.run(snippet("SELECT len(ids), count(*) FROM $itemsets GROUP BY ALL", itemsets=itemsets))
    return sum(count * rules_per_itemset(size) for size, count in sizes if size >= least_size)

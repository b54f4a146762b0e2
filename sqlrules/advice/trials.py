"""Trying thresholds with a small limit, which stops a search that would be large."""

from sqlrules.db.render import SqlFile, Table
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow, rules_per_itemset
from sqlrules.itemsets.search import FindItemsets, Search

SQL = SqlFile("advice/refusals")


def try_search(find_itemsets: FindItemsets, search: Search) -> Scratch | None:
    """None if there are too many itemsets."""
    try:
        return find_itemsets(search).table
    except Overflow:
        return None


def most_rules(session: Session, itemsets: Table, least_size: int = 2) -> int:
    """How many rules there would be if all were confident."""
    histogram = session.run(SQL.query("itemset_histogram", itemsets=itemsets))
    return sum(many * rules_per_itemset(size) for size, _, many in histogram if size >= least_size)

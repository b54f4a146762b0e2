"""Try out thresholds under a small limit, which stops a search that would be large."""

from sqlrules.db.render import SqlFile, Table
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.limits import Overflow, rules_per_itemset
from sqlrules.itemsets.search import FindItemsets, Search

SQL = SqlFile("advice/refusals")


def try_search(find_itemsets: FindItemsets, search: Search) -> Scratch | None:
    """Run a search and return its table of itemsets, or None if it finds too many."""
    try:
        return find_itemsets(search).table
    except Overflow:
        return None


def most_rules(session: Session, itemsets: Table, least_size: int = 2) -> int:
    """Count the rules that the itemsets of `least_size` or more items would make if all were confident."""
    histogram = session.run(SQL.query("itemset_histogram", itemsets=itemsets))
    return sum(many * rules_per_itemset(size) for size, _, many in histogram if size >= least_size)

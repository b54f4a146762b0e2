"""Mine rules with a single consequent by one search for each consequent, when all itemsets would be too many."""

from dataclasses import replace

from sqlrules.db.session import Session
from sqlrules.itemsets.limits import ENDLESS, TREE_SHARE, Overflow, nodes_within
from sqlrules.itemsets.search import Consequents, Search
from sqlrules.mining.decode import Mined
from sqlrules.mining.steps import rules_of
from sqlrules.options.mining import RuleOptions
from sqlrules.rules import bounds
from sqlrules.rules.select import RuleOverflow
from sqlrules.task import MiningTask
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items

# Short rules are soon found, and the best of them bound the search for longer ones.
_SHORT_ROUNDS = 3
_MOST_LINES_TIMES_CONSEQUENTS = 300_000_000
_MOST_BASKETS = 2**31 - 1  # Two counts must fit in one weight.


def is_suitable(session: Session, task: MiningTask[RuleOptions], items: FrequentItems) -> bool:
    """Return whether the options allow a search by consequent, and the data is small enough for one."""
    options, statistics = task.options, task.transactions.statistics
    all_items = statistics.item_counts if options.min_support == "auto" else items.table
    consequents = min(all_items.rows, task.constraints.size("consequent") or all_items.rows)
    return (
        task.constraints.longest_consequent(options) == 1
        and (options.non_redundant or bounds.ranks_by_counts(options))
        and task.transactions.quick_to_search
        and options.engine != "apriori"
        and not items.conflicts
        and statistics.baskets <= _MOST_BASKETS
        and statistics.line_count * session.resources.threads <= nodes_within(session.resources.memory * TREE_SHARE)
        and statistics.line_count * consequents <= _MOST_LINES_TIMES_CONSEQUENTS
    )


def mine(session: Session, task: MiningTask[RuleOptions]) -> Mined | None:
    """Mine the rules of each consequent apart. Return None if even that finds too many itemsets or rules.

    With `min_support="auto"`, the best rules found so far set the threshold, rather than rounds of falling support.
    """
    transactions, constraints, options = task.transactions, task.constraints, task.options
    thresholds = fixed_thresholds(session, transactions.statistics, *options.thresholds)
    items = frequent_items(session, transactions, thresholds, constraints, may_weigh=False)
    shortest, longest = max(2, options.min_length or 2), constraints.longest_rule(options) or ENDLESS
    short = range(shortest, min(shortest + _SHORT_ROUNDS, longest)) if bounds.ranks_by_counts(options) else ()
    # A rule is tested for productivity against shorter ones, confident or not.
    min_confidence = 0 if options.non_redundant and options.max_p is not None else options.min_confidence
    search, best = Search(items, options.max_results, max_length=1, engine=options.engine), None
    try:
        singles = task.find_itemsets(search).table
        for length in (*short, longest):
            table = bounds.promising_consequents(
                session, items, singles, constraints, options, transactions.statistics.baskets, best
            )
            wanted = Consequents(table, singles, min_confidence, options.non_redundant)
            search = replace(search, max_length=length, consequents=wanted)
            mined = rules_of(session, task, items, task.find_itemsets(search))
            best = mined.rules
    except (Overflow, RuleOverflow):
        return None
    return replace(mined, keeps_all_itemsets=False)

"""From transactions to itemsets or rules, in item ids. A search that passes `max_results` ends in a refusal."""

from dataclasses import replace

from sqlrules.advice import notes, refusals
from sqlrules.advice.refusals import MiningTask
from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.decode import Mined
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets import condense
from sqlrules.itemsets.limits import ENDLESS, TREE_SHARE, Overflow, nodes_within
from sqlrules.itemsets.search import Consequents, FrequentItemsets, Search
from sqlrules.rules import bounds, top
from sqlrules.rules.generate import RuleGenerator
from sqlrules.rules.select import RuleOverflow, RuleSelector
from sqlrules.rules.sides import side_constraints
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items
from sqlrules.transactions.statistics import all_distinct

# With more frequent itemsets than this, a run that filters its rules keeps only the itemsets of those.
MANY_ITEMSETS = 1_000_000
_FILTERS = ("top", "non_redundant", "max_p", "min_lift", "across")
# Short rules are soon found, and the best of them bound the search for longer ones.
_FIRST_LENGTHS = (2, 3, 4)
_MOST_LINES_TIMES_CONSEQUENTS = 300_000_000
_MOST_BASKETS = 2**31 - 1  # two counts must fit in one weight


def mine_itemsets(session: Session, task: MiningTask) -> Mined:
    options, constraints = task.options, task.constraints
    items = _items_at(session, task, fixed_thresholds(session, task.transactions.statistics, options))
    containing = constraints.lists("containing") if options.containing else None
    search = Search(items, options.max_results, options.max_length, options.keep, containing, options.min_length or 1)
    try:
        found = task.find_itemsets(search)
        if search.can_be_direct and found.engine == "fpgrowth":  # it has no table of all itemsets to check
            _check_distinct(session, items.table, "xor(key, segment_no)", "items")
        elif options.keep != "all" or found.engine == "apriori":
            _check_distinct(session, found.table, "key", "itemsets")
        itemsets = condense.wanted_itemsets(session, search, found)
    except Overflow as overflow:
        raise refusals.too_many_itemsets(session, task, search, overflow) from None
    notes.add_notes(session, task.transactions, items, itemsets, None, options)
    return Mined(items, itemsets, found.engine)


def mine_rules(session: Session, task: MiningTask) -> Mined:
    mined = _mine_until_certain(session, task)
    notes.add_notes(session, task.transactions, mined.items, mined.itemsets, mined.rules, task.options)
    return mined


def mine_feed(session: Session, task: MiningTask) -> Mined:
    """Pair rules that are chosen and scored for recommending."""
    from sqlrules.findings.feed.bought_together import find_feed  # NumPy is slow to import

    items = _items_at(session, task, fixed_thresholds(session, task.transactions.statistics, task.options))
    feed = find_feed(session, task.transactions, items)
    _check_distinct(session, feed.rules, "xor(rule_id, segment_no)", "rules")
    return Mined(items, feed.itemsets, "pairs", feed.rules)


MINERS = {"itemsets": mine_itemsets, "rules": mine_rules, "bought_together": mine_feed}


def _mine_until_certain(session: Session, task: MiningTask) -> Mined:
    """With `min_support="auto"`, the thresholds are lowered until no rule below them could be among the best."""
    statistics, options = task.transactions.statistics, task.options
    is_auto = options.min_support == "auto"
    thresholds = (top.first_thresholds if is_auto else fixed_thresholds)(session, statistics, options)
    while True:
        items = _items_at(session, task, thresholds)
        by_consequent = _suits_search_by_consequent(session, task, items)
        limit = min(options.max_results, MANY_ITEMSETS) if by_consequent else options.max_results
        search = Search(items, limit, task.constraints.longest_rule(options))
        try:
            mined = _rules_of(session, task, items, task.find_itemsets(search))
        except Overflow as overflow:
            if by_consequent:
                return replace(_mine_by_consequent(session, task), keeps_all_itemsets=False)
            raise refusals.too_many_itemsets(session, task, search, overflow) from None
        except RuleOverflow as overflow:
            raise refusals.too_many_rules(session, task, items, overflow) from None
        assert mined.rules
        lowered = top.lower_thresholds(session, thresholds, mined.rules, options) if is_auto else None
        if lowered is None:
            is_filtered = any(getattr(options, name) for name in _FILTERS)
            return replace(mined, keeps_all_itemsets=not is_filtered or mined.itemsets.rows <= MANY_ITEMSETS)
        session.drop(mined.itemsets, mined.rules)
        thresholds = lowered


def _items_at(session: Session, task: MiningTask, thresholds: Scratch) -> FrequentItems:
    return frequent_items(session, task.transactions, thresholds, task.constraints)


def _rules_of(session: Session, task: MiningTask, items: FrequentItems, found: FrequentItemsets) -> Mined:
    transactions, constraints, options, itemsets = task.transactions, task.constraints, task.options, found.table
    _check_distinct(session, itemsets, "key", "itemsets")
    sides = side_constraints(session, transactions.catalogue, items, itemsets, constraints, options)
    generator = RuleGenerator(session, items, itemsets, constraints, sides, options, transactions.statistics.baskets)
    rules = bounds.rules_within_bounds(RuleSelector(generator, transactions))
    _check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
    return Mined(items, itemsets, found.engine, rules)


def _suits_search_by_consequent(session: Session, task: MiningTask, items: FrequentItems) -> bool:
    options, statistics = task.options, task.transactions.statistics
    consequents = min(items.table.rows, task.constraints.size("consequent") or items.table.rows)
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


def _mine_by_consequent(session: Session, task: MiningTask) -> Mined:
    transactions, constraints, options = task.transactions, task.constraints, task.options
    thresholds = fixed_thresholds(session, transactions.statistics, options)
    items = frequent_items(session, transactions, thresholds, constraints, may_weigh=False)
    longest, is_bounded = constraints.longest_rule(options) or ENDLESS, bounds.ranks_by_counts(options)
    # A rule is tested for productivity against shorter ones, confident or not.
    min_confidence = 0 if options.non_redundant and options.max_p is not None else options.min_confidence
    search, best = Search(items, options.max_results, max_length=1), None
    try:
        singles = task.find_itemsets(search).table
        for length in (*(each for each in _FIRST_LENGTHS if is_bounded and each < longest), longest):
            table = bounds.promising_consequents(
                session, items, singles, constraints, options, transactions.statistics.baskets, best
            )
            wanted = Consequents(table, singles, min_confidence, options.non_redundant)
            search = replace(search, max_length=length, consequents=wanted)
            mined = _rules_of(session, task, items, task.find_itemsets(search))
            best = mined.rules
    except (Overflow, RuleOverflow) as overflow:
        everything = Search(items, options.max_results, longest)
        raise refusals.too_many_itemsets(session, task, everything, Overflow(getattr(overflow, "rank", 1))) from None
    return mined


def _check_distinct(session: Session, table: Scratch, key: str, what: str) -> None:
    """Subsets are looked up by key, which is exact as long as no two frequent itemsets share one."""
    if not all_distinct(session, table, snippet(key)):
        raise SqlRulesError(
            f"Two different {what} have the same 63-bit id, so nothing was stored. Either two items read "
            "the same as text, or this is a very rare coincidence that a higher threshold or `exclude` avoids."
        )

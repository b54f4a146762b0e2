"""The calls that mine, each from its thresholds to its notes."""

from dataclasses import replace

from sqlrules.advice import notes, refusals
from sqlrules.advice.refusals import MiningTask
from sqlrules.db.session import Scratch, Session
from sqlrules.decode import Mined
from sqlrules.itemsets import condense
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Search
from sqlrules.mining import by_consequent
from sqlrules.mining.steps import check_distinct, rules_of
from sqlrules.rules import top
from sqlrules.rules.select import RuleOverflow
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items

# With more frequent itemsets than this, a run that filters its rules keeps only the itemsets of those.
MANY_ITEMSETS = 1_000_000
_PRUNING_OPTIONS = ("top", "non_redundant", "max_p", "min_lift", "across")


def mine_itemsets(session: Session, task: MiningTask) -> Mined:
    options, constraints = task.options, task.constraints
    items = _items_at(session, task, fixed_thresholds(session, task.transactions.statistics, options))
    containing = constraints.lists("containing") if options.containing else None
    search = Search(items, options.max_results, options.max_length, options.keep, containing, options.min_length or 1)
    try:
        found = task.find_itemsets(search)
        if search.can_be_direct and found.engine == "fpgrowth":  # it has no table of all itemsets to check
            check_distinct(session, items.table, "xor(key, segment_no)", "items")
        elif options.keep != "all" or found.engine == "apriori":
            check_distinct(session, found.table, "key", "itemsets")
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
    check_distinct(session, feed.rules, "xor(rule_id, segment_no)", "rules")
    return Mined(items, feed.itemsets, "pairs", feed.rules)


MINERS = {"itemsets": mine_itemsets, "rules": mine_rules, "bought_together": mine_feed}


def _mine_until_certain(session: Session, task: MiningTask) -> Mined:
    """With `min_support="auto"`, the thresholds are lowered until no rule below them could be among the best."""
    statistics, options = task.transactions.statistics, task.options
    is_auto = options.min_support == "auto"
    thresholds = (top.first_thresholds if is_auto else fixed_thresholds)(session, statistics, options)
    tried_by_consequent = False
    while True:
        items = _items_at(session, task, thresholds)
        has_other_way = not tried_by_consequent and by_consequent.is_suitable(session, task, items)
        limit = min(options.max_results, MANY_ITEMSETS) if has_other_way else options.max_results
        search = Search(items, limit, task.constraints.longest_rule(options))
        try:
            mined = rules_of(session, task, items, task.find_itemsets(search))
        except Overflow as overflow:
            if not has_other_way:
                raise refusals.too_many_itemsets(session, task, search, overflow) from None
            if narrowed := by_consequent.mine(session, task):
                return narrowed
            tried_by_consequent = True
            continue
        except RuleOverflow as overflow:
            raise refusals.too_many_rules(session, task, items, overflow) from None
        assert mined.rules
        lowered = top.lower_thresholds(session, thresholds, mined.rules, options) if is_auto else None
        if lowered is None:
            is_filtered = any(getattr(options, name) for name in _PRUNING_OPTIONS)
            return replace(mined, keeps_all_itemsets=not is_filtered or mined.itemsets.rows <= MANY_ITEMSETS)
        session.drop(mined.itemsets, mined.rules)
        thresholds = lowered


def _items_at(session: Session, task: MiningTask, thresholds: Scratch) -> FrequentItems:
    return frequent_items(session, task.transactions, thresholds, task.constraints)

"""Drive the search for rules, from setting the thresholds to the notes on what is kept."""

from dataclasses import replace

from sqlrules.advice import notes, refusals
from sqlrules.db.session import Session
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Search
from sqlrules.mining import by_consequent
from sqlrules.mining.decode import Mined, decode
from sqlrules.mining.steps import rules_of
from sqlrules.options.mining import RuleOptions
from sqlrules.rules import top
from sqlrules.rules.select import RuleOverflow
from sqlrules.store.publish import Tables
from sqlrules.task import MiningTask
from sqlrules.transactions.items import fixed_thresholds, frequent_items

# With more frequent itemsets than this, a run that filters its rules keeps only the itemsets of those.
MANY_ITEMSETS = 1_000_000
_PRUNING_OPTIONS = ("top", "non_redundant", "max_p", "min_lift", "across")


def mine_rules(session: Session, task: MiningTask[RuleOptions]) -> Tables:
    """Find the rules that the options ask for, and return the tables to store."""
    mined = _mine_until_certain(session, task)
    assert mined.rules
    notes.note_on_rules(session, task.transactions, mined.items, mined.itemsets, mined.rules, task.options)
    return decode(session, task.transactions, mined)


def _mine_until_certain(session: Session, task: MiningTask[RuleOptions]) -> Mined:
    """Mine the rules, by consequent if all itemsets are too many and the options allow that.

    With `min_support="auto"`, the thresholds are lowered until no rule below them could be among the best.
    """
    statistics, options = task.transactions.statistics, task.options
    is_auto = options.min_support == "auto"
    if is_auto:
        thresholds = top.first_thresholds(session, statistics, options)
    else:
        thresholds = fixed_thresholds(session, statistics, *options.thresholds)
    tried_by_consequent = False
    while True:
        items = frequent_items(session, task.transactions, thresholds, task.constraints)
        has_other_way = not tried_by_consequent and by_consequent.is_suitable(session, task, items)
        limit = min(options.max_results, MANY_ITEMSETS) if has_other_way else options.max_results
        search = Search(items, limit, task.constraints.longest_rule(options), options.engine)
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

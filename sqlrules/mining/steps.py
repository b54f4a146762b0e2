"""These last steps are shared by every way of mining: making rules from itemsets, and checking that ids differ."""

from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets.search import FrequentItemsets
from sqlrules.mining.decode import Mined
from sqlrules.options.mining import RuleOptions
from sqlrules.rules import bounds
from sqlrules.rules.generate import RuleGenerator
from sqlrules.rules.select import RuleSelector
from sqlrules.rules.sides import side_constraints
from sqlrules.task import MiningTask
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.statistics import all_distinct


def rules_of(session: Session, task: MiningTask[RuleOptions], items: FrequentItems, found: FrequentItemsets) -> Mined:
    """Generate the rules of the itemsets that were found, and keep those that pass the options' filters."""
    transactions, constraints, options, itemsets = task.transactions, task.constraints, task.options, found.table
    check_distinct(session, itemsets, "key", "itemsets")
    sides = side_constraints(session, transactions.catalogue, items, itemsets, constraints, options)
    generator = RuleGenerator(session, items, itemsets, constraints, sides, options, transactions.statistics.baskets)
    rules = bounds.rules_within_bounds(RuleSelector(generator, transactions))
    check_distinct(session, rules, "xor(rule_id, segment_no)", "rules")
    return Mined(items, itemsets, found.engine, rules)


def check_distinct(session: Session, table: Scratch, key: str, what: str) -> None:
    """Raise an error if two rows share a key. Subsets are looked up by key, which is exact only if keys differ."""
    if not all_distinct(session, table, snippet(key)):
        raise SqlRulesError(
            f"Two different {what} have the same 63-bit id, so nothing was stored. Either two items read "
            "the same as text, or this is a very rare coincidence that a higher threshold or `exclude` avoids."
        )

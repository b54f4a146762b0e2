"""Which confident rules are kept: each chunk passes the filters, and what is left is collected."""

from sqlrules.db import build
from sqlrules.db.render import Sql, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.rules import explosion, filters, top
from sqlrules.rules.generate import CHUNK_CANDIDATES, RuleGenerator
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems


def select_rules(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    constraints: ItemConstraints,
    options: Options,
) -> Scratch:
    """A table with the columns of `measured` in sql/rules/generate.sql, and with max_p, `p_value`."""
    statistics = transactions.statistics
    explosion.refuse_if_sure(session, itemsets, options)
    generator = RuleGenerator(session, items, itemsets, constraints, options, statistics.baskets)
    conditions = build.all_of(_conditions(generator, transactions))
    kept = None
    for confident in generator.confident_rules():
        rules = build.select("rules", confident, where=conditions)
        with session.scope() as outlasting:
            if options.non_redundant:
                rules = filters.non_redundant(session, items, itemsets, session.table(rules))
            if options.max_p is not None:
                from sqlrules.rules.significance import significant  # NumPy is slow to import

                rules = significant(session, statistics, session.table(rules), options)
            kept = session.append(kept, rules.named("rules"))
            outlasting.append(kept)
        if options.top and kept.rows > min(options.max_results, CHUNK_CANDIDATES):
            kept = top.trim(session, kept, options)
        if kept.rows > options.max_results:
            raise explosion.RuleOverflow
    assert kept
    return top.trim(session, kept, options) if options.top else kept


def _conditions(generator: RuleGenerator, transactions: Transactions) -> list[Sql]:
    """The filters that judge each finished rule: a larger consequent may pass where a smaller one fails."""
    options, items = generator.options, generator.items
    conditions = generator.allows_antecedent(snippet("antecedent"))
    if options.min_lift:
        conditions.append(snippet("lift >= $least", least=options.min_lift))
    if options.containing:
        listed = generator.constraints.lists("containing")
        conditions.append(items.holds_any(listed, snippet("antecedent || consequent")))
    if options.across:
        conditions.append(filters.is_across(generator.session, transactions.catalogue, items))
    return conditions

"""Which confident rules are kept: each chunk passes the filters, and what is left is collected."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.rules import explosion, filters, top
from sqlrules.rules.generate import CHUNK_CANDIDATES, RuleGenerator
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import FrequentItems, all_items


def select_rules(
    session: Session,
    transactions: Transactions,
    items: FrequentItems,
    itemsets: Scratch,
    constraints: ItemConstraints,
    options: Options,
) -> Scratch:
    """A table with the columns of `measured` in sql/rules/generate.sql, and those that the options add."""
    explosion.refuse_if_sure(session, itemsets, options)
    generator = RuleGenerator(session, items, itemsets, constraints, options, transactions.statistics.baskets)
    conditions = build.all_of(_conditions(generator, transactions))
    steps = list(_further_steps(generator, transactions))
    kept = None
    for confident in generator.confident_rules():
        rules = build.select("rules", confident, where=conditions)
        with session.scope() as outlasting:
            for step in steps:
                rules = step(session.table(rules))
            kept = session.append(kept, rules.named("rules"))
            outlasting.append(kept)
        if options.top and kept.rows > min(options.max_results, CHUNK_CANDIDATES):
            kept = top.trim(session, kept, items.thresholds, options)
        if kept.rows > options.max_results:
            raise explosion.RuleOverflow
    assert kept
    return top.trim(session, kept, items.thresholds, options) if options.top else kept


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


def _further_steps(generator: RuleGenerator, transactions: Transactions) -> Iterator[Callable[[Scratch], Query]]:
    """The filters and measures that need a table of the rules so far. The cheap ones come first."""
    session, items, itemsets, options = generator.session, generator.items, generator.itemsets, generator.options
    baskets = cache(lambda: transactions.integer_baskets(all_items(session, transactions, items)))
    if options.non_redundant:
        yield partial(filters.non_redundant, session, items, itemsets)
    if options.compares_with_chance:
        from sqlrules.rules import significance  # NumPy is slow to import

        baseline = significance.size_baseline(baskets, options.baseline, options.shape)
        yield partial(significance.with_expected_counts, session, baseline=baseline)
        if options.max_p is None:
            yield partial(significance.with_p_values, session)
        else:
            test = significance.SignificanceTest(session, transactions.statistics, baseline, options)
            yield test.significant
            if options.non_redundant:
                yield partial(test.productive, items=items, itemsets=itemsets)
    if options.customer:
        from sqlrules.rules.customers import with_customers

        yield partial(with_customers, session, baskets=baskets(), least=options.min_customers or 0)

"""Which confident rules are kept: each chunk passes the filters, and what is left is collected."""

from collections.abc import Iterator
from contextlib import ExitStack

from sqlrules.db import types
from sqlrules.db.render import Sql, all_of, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.rules import explosion, redundancy, top
from sqlrules.rules.generate import CHUNK_CANDIDATES, allowed_antecedent, confident_rules
from sqlrules.rules.measures import lift
from sqlrules.transactions.catalogue import Catalogue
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
    """A table with the columns of sql/rules/measured.sql, and with max_p, `p_value`."""
    statistics = transactions.statistics
    explosion.refuse_if_sure(session, itemsets, options)
    conditions = all_of(_conditions(session, transactions.catalogue, items, constraints, options))
    kept, ratio = None, lift(statistics.baskets)
    for size, level in confident_rules(session, items, itemsets, constraints, options):
        query = sql("rules/measured", level=level, size=size, itemsets=itemsets, segments=items.thresholds, lift=ratio)
        query = snippet("FROM ($query) WHERE $conditions", query=query, conditions=conditions)
        with ExitStack() as staged:
            if options.non_redundant:
                query = staged.enter_context(redundancy.without_redundant(session, items, itemsets, query))
            if options.max_p is not None:
                from sqlrules.rules.significance import significant  # NumPy is slow to import

                query = staged.enter_context(significant(session, statistics, query, options))
            kept = session.append(kept, "rules", query)
        if options.top and kept.rows > min(options.max_results, CHUNK_CANDIDATES):
            kept = top.trim(session, kept, options)
        if kept.rows > options.max_results:
            raise explosion.RuleOverflow
    assert kept
    return top.trim(session, kept, options) if options.top else kept


def _conditions(
    session: Session, catalogue: Catalogue, items: FrequentItems, constraints: ItemConstraints, options: Options
) -> Iterator[Sql]:
    """The filters that judge each finished rule: a larger consequent may pass where a smaller one fails."""
    if options.min_lift:
        yield snippet("lift >= $least", least=options.min_lift)
    yield from allowed_antecedent(items, constraints, options, snippet("antecedent"))
    if options.containing:
        yield items.holds_any(constraints.lists("containing"), snippet("antecedent || consequent"))
    if options.across:
        yield sql("rules/across", families=_families(session, catalogue, items))


def _families(session: Session, catalogue: Catalogue, items: FrequentItems) -> Scratch:
    values = snippet("unnest(across)" if catalogue.types["across"].id in types.LISTS else "across")
    (kind,) = session.columns(
        snippet("SELECT $values FROM $lines", values=values, lines=catalogue.occurrences)
    ).values()
    exact = types.exact(snippet("across"), kind)
    query = sql("rules/families", lines=catalogue.occurrences, items=items.table, values=values, exact=exact)
    return session.table("families", query)

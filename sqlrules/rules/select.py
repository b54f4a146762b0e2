"""Which confident rules are kept: each chunk passes the filters, and what is left is collected."""

from collections.abc import Iterator
from contextlib import ExitStack

from sqlrules.db import types
from sqlrules.db.render import Sql, all_of, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.named_items import NamedItems
from sqlrules.options import Options
from sqlrules.rules import explosion, redundancy, top
from sqlrules.rules.generate import CHUNK_CANDIDATES, allowed_antecedent, confident_rules
from sqlrules.rules.measures import lift


def select_rules(session: Session, encoded: Encoded, itemsets: Scratch, named: NamedItems, options: Options) -> Scratch:
    """A table with the columns of sql/rules/measured.sql, and with max_p, `p_value`."""
    explosion.refuse_if_sure(session, encoded, itemsets, options)
    conditions = all_of(_conditions(session, encoded, named, options))
    kept, ratio = None, lift(encoded.census.baskets)
    for size, level in confident_rules(session, encoded, itemsets, named, options):
        query = sql("rules/measured", level=level, size=size, itemsets=itemsets, segments=encoded.segments, lift=ratio)
        query = snippet("FROM ($query) WHERE $conditions", query=query, conditions=conditions)
        with ExitStack() as staged:
            if options.non_redundant:
                query = staged.enter_context(redundancy.without_redundant(session, encoded, itemsets, query))
            if options.max_p is not None:
                from sqlrules.rules.significance import significant  # NumPy is slow to import

                query = staged.enter_context(significant(session, encoded, query, options))
            kept = session.append(kept, "rules", query)
        if options.top and kept.rows > min(options.max_results, CHUNK_CANDIDATES):
            kept = top.trim(session, kept, options)
        if kept.rows > options.max_results:
            raise explosion.refusal_of_rules(session, encoded, itemsets, options)
    assert kept
    return top.trim(session, kept, options) if options.top else kept


def _conditions(session: Session, encoded: Encoded, named: NamedItems, options: Options) -> Iterator[Sql]:
    """The filters that judge each finished rule: a larger consequent may pass where a smaller one fails."""
    if options.min_lift:
        yield snippet("lift >= $least", least=options.min_lift)
    yield from allowed_antecedent(encoded, named, options, snippet("antecedent"))
    if options.containing:
        yield encoded.holds_any(named.holds("containing"), snippet("antecedent || consequent"))
    if options.across:
        yield sql("rules/across", families=_families(session, encoded))


def _families(session: Session, encoded: Encoded) -> Scratch:
    lines = encoded.census.lines
    values = snippet("unnest(across)" if lines.types["across"].id in types.LISTS else "across")
    (kind,) = session.columns(snippet("SELECT $values FROM $lines", values=values, lines=lines.table)).values()
    exact = types.exact(snippet("across"), kind)
    query = sql("rules/families", lines=lines.table, items=encoded.items, values=values, exact=exact)
    return session.table("families", query)

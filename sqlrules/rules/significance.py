"""`max_p`: keep the rules that pass Fisher's one-sided exact test."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.render import Relation, Sql, Table, snippet, sql
from sqlrules.db.session import Session
from sqlrules.options import Options
from sqlrules.rules.fisher import log_tail
from sqlrules.transactions.statistics import Statistics


@contextmanager
def significant(session: Session, statistics: Statistics, query: Sql, options: Options) -> Iterator[Sql]:
    """The rules of a query that pass, with their `p_value`."""
    rules = session.table("untested", query)
    tested = p_values(session, rules)
    passes = snippet("p_value <= $max_p", max_p=options.max_p)
    if options.adjust and options.max_p:
        passes = sql("rules/adjusted_test", max_p=options.max_p)
    yield sql(
        "rules/significant",
        rules=rules,
        tested=tested,
        item_counts=statistics.item_counts,
        segments=statistics.segments,
        passes=passes,
    )
    session.drop(rules, tested)


def p_values(session: Session, rules: Relation) -> Table:
    """For each distinct set of counts among some rules, `p_value` and its logarithm `log_p`."""
    tables = session.arrow(sql("rules/contingency_tables", rules=rules))
    both, left, right, total = (to_numpy(column).astype(np.float64) for column in tables.columns)
    logs = log_tail(both, left, right, total, session.check_cancelled)
    logged = session.register("tested", tables.append_column("log_p", from_numpy(logs)))
    tested = session.table("p_values", sql("rules/p_values", logged=logged))
    session.drop(logged)
    return tested

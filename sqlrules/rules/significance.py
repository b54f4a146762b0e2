"""`max_p`: keep the rules that pass Fisher's one-sided exact test."""

import numpy as np

from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.render import Query, Relation, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.options import Options
from sqlrules.rules.fisher import log_tail
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("rules/filters")


def significant(session: Session, statistics: Statistics, rules: Table, options: Options) -> Query:
    """The rules that pass, with their `p_value`."""
    passes = snippet("p_value <= $max_p", max_p=options.max_p)
    if options.adjust and options.max_p:
        passes = SQL.expression("passes_adjusted_level", max_p=options.max_p)
    return SQL.query(
        "significant",
        rules=rules,
        p_values=p_values(session, rules),
        item_counts=statistics.item_counts,
        segments=statistics.segments,
        passes=passes,
    )


def p_values(session: Session, rules: Relation) -> Table:
    """For each distinct set of counts among some rules, `p_value` and its logarithm `log_p`."""
    tables = session.arrow(SQL.query("contingency_tables", rules=rules))
    both, left, right, total = (to_numpy(column).astype(np.float64) for column in tables.columns)
    logs = log_tail(both, left, right, total, session.check_cancelled)
    logged = session.register("logged", tables.append_column("log_p", from_numpy(logs)))
    return session.table(SQL.query("p_values", logged=logged))

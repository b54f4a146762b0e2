"""Working out the measures of rules, and ranking by one."""

from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier, snippet
from sqlrules.measures import INEXACT, LOWER_IS_BETTER

SQL = SqlFile("rules/measures")


def with_measures(rules: Relation | Sql, segments: Relation | Sql, same_segment: Sql | bool) -> Query:
    """Add the further measures to some rules. `same_segment` joins a `rule` to `run`, its row of `segments`."""
    return SQL.query("measures", rules=rules, run=segments, same_segment=same_segment)


def for_ranking(measure: str) -> Sql:
    """Return a measure's column, rounded where floating-point noise could otherwise break a tie."""
    column = identifier(measure)
    return SQL.expression("to_12_digits", value=column) if measure in INEXACT else column


def best_first(measure: str) -> Sql:
    """Return the sort key that puts the best rules by a measure first, and those where it is undefined last."""
    direction = snippet("ASC" if measure in LOWER_IS_BETTER else "DESC")
    return snippet("$measure $direction NULLS LAST", measure=for_ranking(measure), direction=direction)

"""Working out the measures of rules, and ranking by one."""

from sqlrules.db.render import Query, Relation, Sql, SqlFile, identifier, snippet
from sqlrules.measures import LOWER_IS_BETTER

SQL = SqlFile("rules/measures")


def with_measures(rules: Relation | Sql, segments: Relation | Sql, same_segment: Sql | bool) -> Query:
    """`same_segment` is a condition on `rule` and on `run`, a row of `segments`."""
    return SQL.query("measures", rules=rules, run=segments, same_segment=same_segment)


def best_first(measure: str) -> Sql:
    """A sort key. A rule for which the measure is undefined comes last."""
    direction = snippet("ASC" if measure in LOWER_IS_BETTER else "DESC")
    return snippet("$measure $direction NULLS LAST", measure=identifier(measure), direction=direction)

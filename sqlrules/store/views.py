"""The queries behind a result's views. `Result` runs the same ones, on names that nothing can shadow."""

from sqlrules.db.render import Sql, Table, snippet, sql


def items(rules: Table | Sql, segmented: bool) -> Sql:
    return sql("store/items", rules=rules, segment=snippet("segment," if segmented else ""))


def measures(rules: Table | Sql, run: Table | Sql, segmented: bool) -> Sql:
    same = snippet("rule.segment IS NOT DISTINCT FROM run.segment" if segmented else "true")
    return sql("store/measures", rules=rules, run=run, same_segment=same)

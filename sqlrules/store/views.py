"""The queries behind a result's views. `Result` runs the same ones, on names that nothing can shadow."""

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, snippet, sql


def items(rules: Table | Sql, segmented: bool) -> Sql:
    return sql("store/items", rules=rules, segment=snippet("segment," if segmented else ""))


def measures(rules: Table | Sql, run: Table | Sql, segment_type: DuckDBPyType | None) -> Sql:
    same = snippet("true")
    if segment_type is not None:
        same = snippet("$own IS NOT DISTINCT FROM run.segment", own=types.exact(snippet("rule.segment"), segment_type))
    return sql("store/measures", rules=rules, run=run, same_segment=same)

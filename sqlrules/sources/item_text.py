"""A value as the text of an item, such as the 3 in `floor=3`. It is the same whatever kind of source held it."""

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Sql, snippet

FLOATS = ("float", "double")
_TIMESTAMPS = ("timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns")


def item_text(value: Sql, kind: DuckDBPyType) -> Sql:
    if kind.id in FLOATS:  # a frame turns whole numbers into floats as soon as one is missing
        text = snippet(
            r"nullif(regexp_replace(CAST($value + 0 AS VARCHAR), '\.0$$|^-(nan)', '\1'), 'nan')", value=value
        )
    elif kind.id in _TIMESTAMPS:  # and holds dates as midnights
        text = snippet("regexp_replace(CAST($value AS VARCHAR), ' 00:00:00$$', '')", value=value)
    else:
        text = types.as_text(value, kind)
    return types.exact(text, VARCHAR)

"""Matching the values of the lines with those of the itemsets, which may have come from another kind of source."""

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.sources.lines import Lines
from sqlrules.sources.source import FLOATS

SQL = SqlFile("counting/baskets")


def item_key(item: Sql, kind: DuckDBPyType, wanted: DuckDBPyType, lines: Lines) -> Sql:
    """Return the expression that two items must share to be the same. `wanted` is the type of the itemsets' items."""
    key = converted(item, kind, wanted)
    if wanted != VARCHAR:
        return key
    options = lines.options
    prefixes = (*options.levels, *options.attributes)
    if lines.types["item"].id in FLOATS:  # The number 39 matches both the text 39 and the text 39.0.
        key = snippet(r"regexp_replace($key, '\.0$$', '')", key=key)
    if options.ignore_case:
        key = snippet("lower($key)", key=key)
    elif options.shape == "wide" or prefixes:
        columns = None if options.shape == "wide" else build.array(name.lower() for name in prefixes)
        key = SQL.expression("with_lower_case_column", item=key, columns=columns)
    return types.exact(key, VARCHAR)


def converted(value: Sql, kind: DuckDBPyType, wanted: DuckDBPyType) -> Sql:
    """Convert a value to another type, such as a text file's '39' to a BIGINT. It is NULL if that is impossible."""
    if types.plain(kind) == types.plain(wanted):
        return types.exact(value, kind)
    return types.from_text(types.as_text(value, kind), wanted)

"""When a value of the lines is a value of the itemsets, though the two may have come from different kinds of source."""

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.sources.lines import Lines
from sqlrules.sources.source import FLOATS

SQL = SqlFile("counting/baskets")


def item_key(item: Sql, kind: DuckDBPyType, wanted: DuckDBPyType, lines: Lines) -> Sql:
    """What two items must share to be the same. `wanted` is the type of the itemsets' items."""
    key = converted(item, kind, wanted)
    if wanted != VARCHAR:
        return key
    options = lines.options
    if lines.types["item"].id in FLOATS:  # the number 39 meets both the text 39 and the text 39.0
        key = snippet(r"regexp_replace($key, '\.0$$', '')", key=key)
    if options.ignore_case:
        key = snippet("lower($key)", key=key)
    elif options.shape == "wide" or options.levels:
        columns = None if options.shape == "wide" else build.array(name.lower() for name in options.levels)
        key = SQL.expression("with_lower_case_column", item=key, columns=columns)
    return types.exact(key, VARCHAR)


def converted(value: Sql, kind: DuckDBPyType, wanted: DuckDBPyType) -> Sql:
    """A value in another type, such as a text file's '39' as a BIGINT, or NULL if it has none."""
    if types.plain(kind) == types.plain(wanted):
        return types.exact(value, kind)
    return types.from_text(types.as_text(value, kind), wanted)

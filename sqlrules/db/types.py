"""Column types, and reading values of them exactly as stored."""

from collections.abc import Collection, Iterable

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import build
from sqlrules.db.render import Query, Sql, SqlFile, snippet

SQL = SqlFile("db/types")

SMALL_INTEGERS = frozenset({"tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger"})
INTEGERS = SMALL_INTEGERS | {"ubigint", "hugeint", "uhugeint"}
NUMBERS = INTEGERS | {"decimal", "float", "double"}
LISTS = frozenset({"list", "array"})
NESTED = LISTS | {"struct", "map", "union"}
_HUGE_INTEGERS = frozenset({"hugeint", "uhugeint"})
NOT_IN_ARROW = _HUGE_INTEGERS | {"bignum", "bit", "time with time zone"}

_IN_UTC = "CAST(make_timestamp(epoch_us($value)) AS VARCHAR) || '+00'"  # This gives NULL for an infinite timestamp.


def plain(kind: DuckDBPyType) -> DuckDBPyType:
    """Return the type that a column has in results: VARCHAR for an ENUM or the NULL type, and otherwise its own."""
    return VARCHAR if kind.id in ("enum", "varchar", "null") else kind


def member(kind: DuckDBPyType) -> DuckDBPyType:
    """Return the type of a list's members. Any other type is returned as it is."""
    return _children(kind)[0] if kind.id in LISTS else kind


def holds(kind: DuckDBPyType, ids: Collection[str]) -> bool:
    """Return whether a type, or any type nested in it, has one of the type ids in `ids`."""
    return kind.id in ids or any(holds(child, ids) for child in _children(kind))


def exact(value: Sql, kind: DuckDBPyType) -> Sql:
    """Make text compare and sort by its bytes, whatever the collation. Other types are left as they are."""
    return snippet('CAST($value AS VARCHAR) COLLATE "binary"', value=value) if plain(kind) == VARCHAR else value


def sort_key(value: Sql, kind: DuckDBPyType) -> Sql:
    """Return an expression that sorts text, or a list of text, by its bytes. Other types are left as they are."""
    if member(kind) != VARCHAR:
        return value
    return snippet("list_transform($value, lambda x: encode(x))" if kind.id in LISTS else "encode($value)", value=value)


def for_arrow(value: Sql, kind: DuckDBPyType) -> Sql:
    """Cast a value that Arrow cannot hold: a 128-bit integer to a decimal, and the other such types to text.

    Without the cast, DuckDB would wrap the largest integers around, drop a time's offset, and give the internal bytes
    of a BIT or BIGNUM.
    """
    if member(kind).id in _HUGE_INTEGERS:
        return snippet(
            "CAST($value AS DECIMAL(38)[])" if kind.id in LISTS else "CAST($value AS DECIMAL(38))", value=value
        )
    return members_as_text(value, kind) if holds(kind, NOT_IN_ARROW - _HUGE_INTEGERS) else value


def members_as_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """Cast a value to text or, if it is a list, cast each of its members to text."""
    if kind.id not in LISTS:
        return as_text(value, kind)
    return snippet("list_transform($list, lambda x: $text)", list=value, text=as_text(snippet("x"), member(kind)))


def as_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """Cast a value to text that does not depend on the caller's time zone."""
    if kind.id == "timestamp with time zone":
        return snippet("coalesce($utc, CAST($value AS VARCHAR))", utc=snippet(_IN_UTC, value=value), value=value)
    return snippet("CAST($value AS VARCHAR)", value=value)


def read_as(texts: Iterable[str], kind: DuckDBPyType) -> Query:
    """Return a query with each text as `typed` and its value in a type as `item`, which is NULL if it has none."""
    return SQL.query("typed_items", texts=build.array(texts), item=from_text(snippet("typed"), kind))


def from_text(text: Sql, kind: DuckDBPyType) -> Sql:
    """Cast text to a type, giving NULL if the cast fails or has to round. Text stays text, compared by its bytes."""
    if plain(kind) == VARCHAR:
        return exact(text, VARCHAR)
    return SQL.expression("from_text", text=text, type=kind, rounds=kind.id in INTEGERS or kind.id == "decimal")


def _children(kind: DuckDBPyType) -> list[DuckDBPyType]:
    if kind.id not in NESTED:
        return []
    return [child for _, child in kind.children if isinstance(child, DuckDBPyType)]

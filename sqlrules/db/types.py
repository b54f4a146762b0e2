"""Column types, and reading values of them exactly as stored."""

from collections.abc import Iterable

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db.render import Sql, array, snippet, sql

SMALL_INTEGERS = frozenset({"tinyint", "smallint", "integer", "bigint", "utinyint", "usmallint", "uinteger"})
INTEGERS = SMALL_INTEGERS | {"ubigint", "hugeint", "uhugeint"}
NUMBERS = INTEGERS | {"decimal", "float", "double"}
LISTS = frozenset({"list", "array"})

_IN_UTC = "CAST(make_timestamp(epoch_us($value)) AS VARCHAR) || '+00'"  # NULL for infinity


def plain(kind: DuckDBPyType) -> DuckDBPyType:
    """The type that a column has in results: its own, but text for an ENUM."""
    return VARCHAR if kind.id in ("enum", "varchar", "null") else kind


def exact(value: Sql, kind: DuckDBPyType) -> Sql:
    """A value that is compared and sorted by its bytes, whatever collation the column or caller has."""
    return snippet('CAST($value AS VARCHAR) COLLATE "binary"', value=value) if plain(kind) == VARCHAR else value


def uncollated(value: Sql, kind: DuckDBPyType) -> Sql:
    """An `exact` value to store. A collation would stick to the column, and clash with the user's in a join."""
    return snippet("decode(encode($value))", value=value) if plain(kind) == VARCHAR else value


def as_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """A value as text that does not depend on the caller's time zone."""
    if kind.id == "timestamp with time zone":
        return snippet("coalesce($utc, CAST($value AS VARCHAR))", utc=snippet(_IN_UTC, value=value), value=value)
    return snippet("CAST($value AS VARCHAR)", value=value)


def read_as(texts: Iterable[str], kind: DuckDBPyType) -> Sql:
    """A query of (`typed`, `item`): each text, and its value in a type, or NULL where it has none."""
    return sql("db/read_as", texts=array(texts), item=from_text(snippet("typed"), kind))


def from_text(text: Sql, kind: DuckDBPyType) -> Sql:
    """Text as an `exact` value of a type, or NULL if it has none."""
    if plain(kind) == VARCHAR:
        return exact(text, VARCHAR)
    return sql("db/from_text", text=text, type=kind, rounds=kind.id in INTEGERS or kind.id == "decimal")

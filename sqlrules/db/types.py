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
_HUGE_INTEGERS = frozenset({"hugeint", "uhugeint"})
NOT_IN_ARROW = _HUGE_INTEGERS | {"bignum", "bit", "time with time zone"}

_IN_UTC = "CAST(make_timestamp(epoch_us($value)) AS VARCHAR) || '+00'"  # NULL for infinity


def plain(kind: DuckDBPyType) -> DuckDBPyType:
    """The type that a column has in results: its own, but text for an ENUM."""
    return VARCHAR if kind.id in ("enum", "varchar", "null") else kind


def member(kind: DuckDBPyType) -> DuckDBPyType:
    """Of a list, its members' type; of any other type, itself."""
    return _children(kind)[0] if kind.id in LISTS else kind


def holds(kind: DuckDBPyType, ids: Collection[str]) -> bool:
    """Whether a type is one of some, or has one inside it."""
    return kind.id in ids or any(holds(child, ids) for child in _children(kind))


def exact(value: Sql, kind: DuckDBPyType) -> Sql:
    """A value that is compared and sorted by its bytes, whatever collation the column or caller has."""
    return snippet('CAST($value AS VARCHAR) COLLATE "binary"', value=value) if plain(kind) == VARCHAR else value


def sort_key(value: Sql, kind: DuckDBPyType) -> Sql:
    """Text, and a list of text, in the order of its bytes."""
    if member(kind) != VARCHAR:
        return value
    return snippet("list_transform($value, lambda x: encode(x))" if kind.id in LISTS else "encode($value)", value=value)


def for_arrow(value: Sql, kind: DuckDBPyType) -> Sql:
    """DuckDB would wrap the largest integers around, where a cast fails; drop an offset; and give internal bytes."""
    if member(kind).id in _HUGE_INTEGERS:
        return snippet(
            "CAST($value AS DECIMAL(38)[])" if kind.id in LISTS else "CAST($value AS DECIMAL(38))", value=value
        )
    return members_as_text(value, kind) if holds(kind, NOT_IN_ARROW - _HUGE_INTEGERS) else value


def members_as_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """As `as_text`, but a list stays a list."""
    if kind.id not in LISTS:
        return as_text(value, kind)
    return snippet("list_transform($list, lambda x: $text)", list=value, text=as_text(snippet("x"), member(kind)))


def as_text(value: Sql, kind: DuckDBPyType) -> Sql:
    """A value as text that does not depend on the caller's time zone."""
    if kind.id == "timestamp with time zone":
        return snippet("coalesce($utc, CAST($value AS VARCHAR))", utc=snippet(_IN_UTC, value=value), value=value)
    return snippet("CAST($value AS VARCHAR)", value=value)


def read_as(texts: Iterable[str], kind: DuckDBPyType) -> Query:
    """A query of (`typed`, `item`): each text, and its value in a type, or NULL where it has none."""
    return SQL.query("typed_items", texts=build.array(texts), item=from_text(snippet("typed"), kind))


def from_text(text: Sql, kind: DuckDBPyType) -> Sql:
    """Text as an `exact` value of a type, or NULL if it has none."""
    if plain(kind) == VARCHAR:
        return exact(text, VARCHAR)
    return SQL.expression("from_text", text=text, type=kind, rounds=kind.id in INTEGERS or kind.id == "decimal")


def _children(kind: DuckDBPyType) -> list[DuckDBPyType]:
    if kind.id not in {"struct", "map", "union", *LISTS}:
        return []
    return [child for _, child in kind.children if isinstance(child, DuckDBPyType)]

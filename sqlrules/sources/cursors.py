"""Read rows whose columns have names, such as the rows of a DB-API cursor or named tuples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlrules.errors import SqlRulesError


@dataclass(frozen=True)
class NamedRows:
    """Rows held in memory, with the names of their columns."""

    names: list[str]
    rows: Sequence[Sequence[Any]]

    def column(self, place: int) -> list[Any]:
        return [row[place] for row in self.rows]


def is_cursor(source: object) -> bool:
    return hasattr(type(source), "fetchall") and hasattr(source, "description")


def fetch(cursor: Any) -> NamedRows:
    """Take all the rows that a cursor has left."""
    try:
        rows = cursor.fetchall()
    except Exception as error:  # Each driver has error classes of its own.
        raise SqlRulesError(f"Cannot read the cursor. Execute a SELECT on it first. {error}") from error
    if not cursor.description:
        raise SqlRulesError("The cursor has no rows to read. Execute a SELECT on it first.")
    if rows and isinstance(rows[0], Mapping):
        return NamedRows([str(name) for name in rows[0]], [list(row.values()) for row in rows])
    return NamedRows([str(column[0]) for column in cursor.description], rows)


def field_names(row: Any) -> list[str] | None:
    """Return the field names of a named tuple or a SQLAlchemy, Spark or sqlite3 row, or None for any other value."""
    if isinstance(row, Sequence) and hasattr(row, "keys") and callable(row.keys):
        return list(row.keys())
    names = getattr(row, "_fields", None) or getattr(row, "__fields__", None)
    return list(names) if names and isinstance(row, Sequence) else None


def named_rows(names: list[str], rows: list[Any]) -> NamedRows:
    """Return the rows as `NamedRows`, after checking that each has one value for each name."""
    if not all(isinstance(row, Sequence) and len(row) == len(names) for row in rows):
        raise SqlRulesError(f"The first row has the fields {', '.join(names)}, but some other row does not.")
    return NamedRows(names, rows)

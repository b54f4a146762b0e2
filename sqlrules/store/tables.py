"""Creating and dropping single tables and views, with their comments."""

from collections.abc import Callable, Iterable

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.catalog import TEMP, Entry
from sqlrules.db.render import Sql, Table, identifier, joined, snippet
from sqlrules.db.session import Session
from sqlrules.store import layout

# Compressing numbers takes as long as all the rest of writing them. In a table of this size it would save
# some tens of megabytes, and is left out; a smaller one gains no time, and a larger one needs the room.
_UNCOMPRESSED_ROWS = range(50_000, 3_000_000)


def drop_objects(session: Session, entries: Iterable[Entry]) -> None:
    for entry in entries:
        session.run(snippet("DROP VIEW $name" if entry.is_view else "DROP TABLE $name", name=entry.table))


def create_table(
    session: Session, table: Table, query: Sql, comment: str, column_comments: dict[str, str], rows: int = 0
) -> None:
    session.run(creation(table, query, rows, lambda: session.columns(query)))
    _comment(session, "TABLE", table, comment, column_comments)


def creation(table: Table, query: Sql, rows: int, columns: Callable[[], dict[str, DuckDBPyType]]) -> Sql:
    how = snippet("AS")
    if rows in _UNCOMPRESSED_ROWS:
        definitions = [_uncompressed(name, kind) for name, kind in columns().items()]
        how = snippet("($columns);\nINSERT INTO $table", columns=definitions, table=table)
    return snippet("CREATE $temp TABLE $table $how\n$query", temp=_temp(table), table=table, how=how, query=query)


def _uncompressed(name: str, kind: DuckDBPyType) -> Sql:
    numbers = str(kind).removesuffix("[]").lower() in types.NUMBERS
    how = snippet("USING COMPRESSION uncompressed" if numbers else "")
    return snippet("$name $type $how", name=identifier(name), type=kind, how=how)


def create_view(session: Session, view: Table, query: Sql, comment: str, hidden: bool) -> None:
    """If a user's TEMP table hides the view's own, the view cannot be bound here, nor its columns commented."""
    later = snippet("WITH (DEFER_BINDING)" if hidden else "")
    session.run(
        snippet("CREATE $temp VIEW $view $later AS\n$query", temp=_temp(view), view=view, later=later, query=query)
    )
    _comment(session, "VIEW", view, comment, {} if hidden else layout.COLUMNS)


def _comment(session: Session, kind: str, table: Table, comment: str, column_comments: dict[str, str]) -> None:
    columns = session.columns(table) if column_comments else {}
    statements = [
        snippet(
            "COMMENT ON COLUMN $table.$name IS $text", table=table, name=identifier(name), text=column_comments[name]
        )
        for name in columns
    ]
    statements.append(snippet("COMMENT ON $kind $table IS $text", kind=snippet(kind), table=table, text=comment))
    session.run(joined(";", statements))


def _temp(table: Table) -> Sql:
    return snippet("TEMP" if table.catalog == TEMP[0] else "")

"""Creating and dropping single tables and views, with their marks and comments."""

from collections.abc import Iterable, Mapping

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types
from sqlrules.db.catalog import TEMP, Entry
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, script, snippet, whole
from sqlrules.db.session import Session
from sqlrules.store.layout import Column

SQL = SqlFile("store/tables")

# Compressing numbers takes as long as all the rest of writing them. In a table of this size it would save
# some tens of megabytes, and is left out; a smaller one gains no time, and a larger one needs the room.
_UNCOMPRESSED_ROWS = range(50_000, 3_000_000)


def drop_objects(session: Session, entries: Iterable[Entry]) -> None:
    """Drop some tables and views. Views go first, since DuckDB may hold that they depend on the tables."""
    for entry in sorted(entries, key=lambda entry: not entry.is_view):
        session.run(snippet("DROP VIEW $name" if entry.is_view else "DROP TABLE $name", name=entry.table))


def table_creation(table: Table, query: Query, columns: Mapping[str, DuckDBPyType], rows: int, mark: Sql) -> Sql:
    """Return the statements that create a marked table and fill it from a query.

    The columns are declared by type alone, so our collation does not stick to them and clash with the user's.
    """
    definitions = [_definition(name, kind, rows) for name, kind in columns.items()]
    create = SQL.statement("create_table", temp=temp_keyword(table), table=table, columns=definitions, mark=mark)
    return script([create, SQL.statement("fill_table", table=table, query=whole(query))])


def view_creation(view: Table, query: Query, mark: Sql, can_bind: bool) -> Sql:
    """Return the statement that creates a marked view. Unless `can_bind`, DuckDB binds its query only on use."""
    options = snippet("" if can_bind else "WITH (DEFER_BINDING)")
    return SQL.statement(
        "create_view", temp=temp_keyword(view), view=view, options=options, query=whole(query), mark=mark
    )


def write_comments(session: Session, table: Table, is_view: bool, comment: str, columns: Iterable[Column]) -> None:
    on_columns = [
        SQL.statement("comment_on_column", table=table, column=identifier(column.name), comment=column.comment)
        for column in columns
    ]
    on_table = SQL.statement("comment_on", what=snippet("VIEW" if is_view else "TABLE"), table=table, comment=comment)
    session.run(script([*on_columns, on_table]))


def temp_keyword(table: Table) -> Sql:
    return snippet("TEMP" if table.catalog == TEMP[0] else "")


def _definition(name: str, kind: DuckDBPyType, rows: int) -> Sql:
    is_numeric = str(kind).removesuffix("[]").lower() in types.NUMBERS
    how = snippet(" USING COMPRESSION uncompressed" if is_numeric and rows in _UNCOMPRESSED_ROWS else "")
    return snippet("$name $type$how", name=identifier(name), type=kind, how=how)

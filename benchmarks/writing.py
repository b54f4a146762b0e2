"""Writing a table as sqlrules would, so that no contender gains or loses by the way it is stored."""

import duckdb

from sqlrules.db.render import Query, Table, snippet, text, verbatim
from sqlrules.store.tables import table_creation


def write_table(con: duckdb.DuckDBPyConnection, name: str, query: str, rows: int) -> None:
    ((catalog,),) = con.execute("SELECT current_database()").fetchall()
    relation = con.sql(query)
    columns = dict(zip(relation.columns, relation.types, strict=True))
    table, no_mark = Table(catalog, "main", name), snippet("true")
    statement = text(table_creation(table, Query(name, verbatim(query)), columns, rows, no_mark))
    con.execute(f"BEGIN; DROP TABLE IF EXISTS {name}; {statement}; COMMIT")

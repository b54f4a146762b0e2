"""Writing a table as sqlrules would, so that no contender gains or loses by the way it is stored."""

import duckdb

from sqlrules.db.render import Table, text, verbatim
from sqlrules.store.tables import creation


def write_table(con: duckdb.DuckDBPyConnection, name: str, query: str, rows: int) -> None:
    ((catalog,),) = con.execute("SELECT current_database()").fetchall()

    def columns() -> dict:
        relation = con.sql(query)
        return dict(zip(relation.columns, relation.types, strict=True))

    statement = text(creation(Table(catalog, "main", name), verbatim(query), rows, columns))
    con.execute(f"BEGIN; DROP TABLE IF EXISTS {name}; {statement}; COMMIT")

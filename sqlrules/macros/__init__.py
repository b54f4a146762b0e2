"""Mining from plain SQL: table macros that are put together from the blocks which the engine runs."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlrules.db.connect import Database


def install(database: "Database", *, temp: bool = False) -> None:
    """Store the macros `sqlrules_mine`, `sqlrules_itemsets` and `sqlrules_recommend`, for any DuckDB client to call.

    `database` is the path of an existing file, or a connection. With `temp`, the macros last only as long as that
    connection, which may then be read-only. Earlier ones of sqlrules are upgraded. A macro of your own that has one of
    these names stays as it is, with a note.

    >>> import duckdb
    >>> con = duckdb.connect()
    >>> install(con)
    >>> con.sql("FROM range(2) AS orders(id), (VALUES ('gin'), ('tonic')) AS products(name)").create("sales")
    >>> con.sql("SELECT antecedent, consequent FROM sqlrules_mine('sales', 'id', 'name') ORDER BY ALL").fetchall()
    [(['gin'], ['tonic']), (['tonic'], ['gin'])]
    """
    from sqlrules.macros import installation  # DuckDB is slow to load

    installation.install(database, temp)

"""Mining from plain SQL: the package takes the engine's blocks of SQL, and gives table macros made of them.

Start with `script`, which puts the macros together. `installation` stores them in a database.
"""

from typing import TYPE_CHECKING

from sqlrules import checks
from sqlrules.help import documented
from sqlrules.options.declaration import Group, Option

if TYPE_CHECKING:
    from sqlrules.db.connect import Database


@documented(
    database=Option(checks.anything, Group.COLUMNS, "The path of an existing DuckDB file, or an open connection."),
    temp=Option(
        checks.flag, Group.OUTPUT, "Keep the macros only as long as the connection lasts. It may then be read-only."
    ),
)
def install(database: "Database", *, temp: bool = False) -> None:
    """Store the macros `sqlrules_mine`, `sqlrules_itemsets` and `sqlrules_recommend`, for any DuckDB client to call.

    Earlier macros of sqlrules in `database` are upgraded. A macro of your own that has one of these names stays as it
    is, with a note.

    Returns
    -------
    None

    Examples
    --------
    >>> import duckdb, sqlrules
    >>> con = duckdb.connect()
    >>> sqlrules.install(con)
    >>> con.sql("FROM range(2) AS orders(id), (VALUES ('gin'), ('tonic')) AS products(name)").create("sales")
    >>> con.sql("SELECT antecedent, consequent FROM sqlrules_mine('sales', 'id', 'name') ORDER BY ALL").fetchall()
    [(['gin'], ['tonic']), (['tonic'], ['gin'])]
    """
    from sqlrules.macros import installation  # DuckDB is slow to load

    installation.install(database, temp)

"""Turning a `database` argument into a connection, for the length of one call."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeAlias

import duckdb

from sqlrules.db.addresses import is_connection_string, scheme_of
from sqlrules.errors import SqlRulesError

Database: TypeAlias = str | os.PathLike[str] | duckdb.DuckDBPyConnection
Access: TypeAlias = Literal["read", "write", "create"]

MEMORY = ":memory:"

# DuckDB refuses a file that another thread is just opening or closing.
_opening = threading.Lock()


def pin(database: Database) -> Path | duckdb.DuckDBPyConnection:
    """Return a handle that will reach the same database later: an absolute path, or a live connection."""
    if isinstance(database, duckdb.DuckDBPyConnection):
        return database
    # dbt's `session` is a wrapper that hands out its connection's methods.
    if isinstance(wrapped := getattr(getattr(database, "sql", None), "__self__", None), duckdb.DuckDBPyConnection):
        return wrapped
    if not isinstance(database, str | os.PathLike) or not (path := os.fsdecode(database)) or "\0" in path:
        raise SqlRulesError(f"database must be a path, ':memory:' or a DuckDB connection, not {database!r}.")
    if path.startswith(MEMORY):  # A name may follow, under which DuckDB shares the database within the process.
        return _quiet(duckdb.connect(path))
    if (scheme := scheme_of(path)) or is_connection_string(path):
        what = f"starts with '{scheme}:'" if scheme else "is a connection string"
        raise SqlRulesError(
            f"database {what}, so it is not a local DuckDB file. Open or ATTACH it on a DuckDB connection of your "
            "own, and pass that connection as database. If you do mean a local file of that name, give its full path."
        )
    return Path(os.path.expanduser(path)).absolute()


def is_missing(database: Database) -> bool:
    """Return whether `database` is the path of a file that does not exist."""
    return not str(database).startswith(MEMORY) and isinstance(path := pin(database), Path) and not os.path.exists(path)


@contextmanager
def connect(database: Database, access: Access) -> Iterator[duckdb.DuckDBPyConnection]:
    """Yield a connection to `database`.

    A path is opened and then closed, and a caller's connection stays open. If the block fails, a file that was just
    created and has no tables is deleted.
    """
    pinned = pin(database)
    if isinstance(pinned, duckdb.DuckDBPyConnection):
        yield pinned
        return
    existed = not is_missing(pinned)
    if not existed and access != "create":
        raise SqlRulesError(f"The database file {pinned} does not exist. Check the path.")
    with _opening:
        connection = _open(pinned, read_only=access == "read")
    unused = False
    try:
        yield connection
    except BaseException:
        unused = not existed and _is_empty(connection)
        raise
    finally:
        with _opening:
            connection.close()
            if unused:
                pinned.unlink(missing_ok=True)


def _open(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    try:
        try:
            connection = duckdb.connect(path, read_only=read_only)
        except duckdb.ConnectionException:
            # This process has the file open in the other mode, which is then the only one to be had.
            connection = duckdb.connect(path, read_only=not read_only)
    except (duckdb.Error, UnicodeError) as error:
        raise SqlRulesError(_why_not_open(path, error)) from error
    # DuckDB opens a CSV or Parquet file as a view in memory, where a result would be lost.
    native = "SELECT 1 FROM duckdb_databases() WHERE database_name = current_database() AND type = 'duckdb'"
    if not connection.execute(f"{native} AND path IS NOT NULL").fetchall():
        connection.close()
        raise SqlRulesError(_not_a_database(path))
    return _quiet(connection)


def _quiet(connection: duckdb.DuckDBPyConnection) -> duckdb.DuckDBPyConnection:
    """Return a cursor of the connection, so that DuckDB's progress bar does not write into standard output.

    A cursor starts with the bar off. A SET would fail under `lock_configuration`, and in a notebook without ipywidgets.
    """
    return connection.cursor()


def _is_empty(connection: duckdb.DuckDBPyConnection) -> bool:
    try:
        return not connection.execute("SELECT 1 FROM duckdb_tables() WHERE NOT temporary").fetchall()
    except duckdb.Error:
        return False


def _why_not_open(path: Path, error: Exception) -> str:
    message = str(error)
    if "Could not set lock" in message or "being used by another process" in message:
        return f"{path} is locked by another process. Close it there and try again. {message}"
    if isinstance(error, duckdb.ConnectionException) or "already attached" in message:
        return f"This process already has {path} open with other settings. Pass that connection as database."
    if "not a valid DuckDB database" in message or "sqlite" in message.replace(str(path), ""):
        return _not_a_database(path)
    return f"Cannot open {path}: {message}"


def _not_a_database(path: Path) -> str:
    return (
        f"{path} is not a DuckDB database. To mine a data file, give it as the source, "
        "with ':memory:' or a .duckdb file as the database."
    )

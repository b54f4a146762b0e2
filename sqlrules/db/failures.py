"""DuckDB's and the system's errors, in words that name the way out."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from sqlrules.errors import SqlRulesError


def cause(error: Exception) -> str:
    """The rest of DuckDB's message points into generated SQL, which the user did not write."""
    return str(error).split("\n\nLINE ")[0].split("\n\nPossible solutions")[0].strip()


@contextmanager
def explained_errors() -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, OSError, MemoryError) as error:
        raise SqlRulesError(_explain(error)) from error


def _explain(error: Exception) -> str:
    message = cause(error)
    if any(sign in message for sign in ("No space left", "max_temp_directory_size", "File too large", "quota")):
        return f"The disk or the spill folder is full. Free some space, or set temp_directory. {message}"
    if isinstance(error, MemoryError) or "Out of Memory" in message:
        return f"Out of memory. Raise memory_limit, lower threads, or ask for fewer results. {message}"
    if "can only write to a single" in message:
        return f"A transaction writes to one database only. Roll yours back, and commit before mining. {message}"
    if "transaction is aborted" in message:
        return f"The connection's open transaction has failed. Roll it back and try again. {message}"
    if isinstance(error, duckdb.TransactionException) and "onflict" in message:
        return f"Another connection is changing the same result. Try again when it is done. {message}"
    return message

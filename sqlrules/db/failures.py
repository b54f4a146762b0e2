"""Turning errors of DuckDB and of the system into messages that say what the user can do."""

from collections.abc import Iterator
from contextlib import contextmanager

import duckdb

from sqlrules.errors import SqlRulesError
from sqlrules.masking import masked


def cause(error: Exception) -> str:
    """Return DuckDB's message without its general tips and its excerpt of SQL, which the user did not write."""
    return str(error).split("\n\nLINE ")[0].split("\n\nPossible solutions")[0].strip()


@contextmanager
def explained_errors() -> Iterator[None]:
    """Raise errors of DuckDB, the system or memory as SqlRulesError, and mask the secrets in any error."""
    try:
        yield
    except (duckdb.Error, OSError, MemoryError) as error:
        _mask_chain(error)
        raise SqlRulesError(_explain(error)) from error
    except BaseException as error:
        _mask_chain(error)
        raise


def _mask_chain(error: BaseException) -> None:
    """Mask the secrets in an error and in the errors that led to it, which a traceback shows too."""
    unread, seen = [error], set()
    while unread:
        seen.add(id(link := unread.pop()))
        if isinstance(link, duckdb.Error):  # DuckDB's excerpt of the SQL may begin in the middle of a secret.
            link.args = (cause(link),)
        link.args = tuple(masked(each) if isinstance(each, str) else each for each in link.args)
        if isinstance(link, OSError) and isinstance(link.filename, str):
            link.filename = masked(link.filename)
        unread += [each for each in (link.__cause__, link.__context__) if each is not None and id(each) not in seen]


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

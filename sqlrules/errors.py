"""The errors that users can cause, and helpers for wording their messages."""

import importlib
from collections.abc import Iterable
from types import ModuleType

from sqlrules.masking import masked

_MOST_LISTED = 40


class SqlRulesError(Exception):
    """Something about the input or the database stops the work. The message names the cause."""

    def __init__(self, *args: object) -> None:
        super().__init__(*(masked(each) if isinstance(each, str) else each for each in args))


class TooManyResults(SqlRulesError):
    """The result would pass `max_results`. The message suggests settings that fit."""


def listing(values: Iterable[object], most: int = _MOST_LISTED) -> str:
    """Quote values for a message, and count those that do not fit.

    >>> listing("abc", most=2)
    "'a', 'b' and 1 more"
    """
    quoted = [repr(value) if isinstance(value, str) else str(value) for value in values]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more if quoted else "none"


def counted(count: int, plural: str) -> str:
    """Return a count with its noun, such as "1 line" or "2,000 lines"."""
    return f"{count:,} {plural.removesuffix('s') if count == 1 else plural}"


def require(module: str, purpose: str, package: str) -> ModuleType:
    """Import an optional dependency, or say what to install."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise SqlRulesError(f"{purpose} needs {module}. Install it with: pip install {package}") from error

"""Association rule mining inside DuckDB.

The package takes baskets from a table, a query, a file, a frame or an iterable. It gives rules, itemsets and other
findings as tables in a DuckDB database. Start with `help(sqlrules.mine)`. `mine` returns a `Result`, and `load` opens a
stored one again.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sqlrules.api import bought_together, load, mine, mine_itemsets, profile, substitutes, themes
from sqlrules.errors import SqlRulesError, TooManyResults
from sqlrules.macros import install
from sqlrules.version import __version__

if TYPE_CHECKING:
    from sqlrules.result import Result

# pandas and PyArrow, which are imported on first use, need this module. It cannot load once the main thread has ended.
with suppress(RuntimeError):
    import concurrent.futures.thread  # noqa: F401

__all__ = [
    "Result",
    "SqlRulesError",
    "TooManyResults",
    "__version__",
    "bought_together",
    "install",
    "load",
    "mine",
    "mine_itemsets",
    "profile",
    "substitutes",
    "themes",
]


def __getattr__(name: str) -> Any:
    # DuckDB is imported on first use, so that `sqlrules --help` starts at once.
    if name == "Result":
        from sqlrules.result import Result

        return Result
    raise AttributeError(f"module 'sqlrules' has no attribute {name!r}")

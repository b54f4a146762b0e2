"""Association rule mining inside DuckDB.

The package takes baskets from a table, a query, a file, a frame or an iterable. It gives rules, itemsets and other
findings as tables in a DuckDB database. Start with `help(sqlrules.mine)`. `mine` returns a `Result`, and `load` opens a
stored one again.
"""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

from sqlrules.api import bought_together, explore, load, mine, mine_itemsets, profile, substitutes, themes
from sqlrules.errors import SqlRulesError, TooManyResults
from sqlrules.macros import install
from sqlrules.version import __version__

if TYPE_CHECKING:
    from sqlrules.recommending.serving.offer import Offer
    from sqlrules.recommending.serving.recommender import Recommender
    from sqlrules.result import Result

# pandas and PyArrow, which are imported on first use, need this module. It cannot load once the main thread has ended.
with suppress(RuntimeError):
    import concurrent.futures.thread  # noqa: F401

__all__ = [
    "Offer",
    "Recommender",
    "Result",
    "SqlRulesError",
    "TooManyResults",
    "__version__",
    "bought_together",
    "explore",
    "install",
    "load",
    "mine",
    "mine_itemsets",
    "profile",
    "substitutes",
    "themes",
]


# These classes are imported on first use, since they need DuckDB or NumPy and `sqlrules --help` should start at once.
_LAZY = {
    "Offer": "sqlrules.recommending.serving.offer",
    "Recommender": "sqlrules.recommending.serving.recommender",
    "Result": "sqlrules.result",
}

if not TYPE_CHECKING:  # A type checker that saw __getattr__ would accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name in _LAZY:
            return getattr(import_module(_LAZY[name]), name)
        raise AttributeError(f"module 'sqlrules' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_LAZY})

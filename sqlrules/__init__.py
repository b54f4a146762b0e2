"""Association rule mining inside DuckDB."""

from typing import TYPE_CHECKING, Any

from sqlrules.api import load, mine, mine_itemsets, profile
from sqlrules.errors import SqlRulesError, TooManyResults
from sqlrules.version import __version__

if TYPE_CHECKING:
    from sqlrules.result import Result

__all__ = ["Result", "SqlRulesError", "TooManyResults", "__version__", "load", "mine", "mine_itemsets", "profile"]


def __getattr__(name: str) -> Any:
    # DuckDB is imported on first use, so that `sqlrules --help` starts at once.
    if name == "Result":
        from sqlrules.result import Result

        return Result
    raise AttributeError(f"module 'sqlrules' has no attribute {name!r}")

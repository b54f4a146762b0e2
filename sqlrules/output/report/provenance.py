"""What the report says of its source and settings.

A page is passed on, so it names columns and thresholds. Queries, folders and literals appear only with `verbatim`.
"""

import re
from pathlib import PureWindowsPath
from typing import Any

import sqlglot

from sqlrules.apply.baskets import BasketRequest
from sqlrules.checks import OneOf
from sqlrules.db import user_sql
from sqlrules.errors import counted
from sqlrules.masking import masked
from sqlrules.options.declaration import Role
from sqlrules.options.mining import ItemsetOptions, RuleOptions, default_thresholds
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

_HAVE_NO_BEARING = ("engine", "max_results", "labels", "delimiter", "encoding", "automatic")
_NAME_COLUMNS = (
    "basket",
    "item",
    "segment",
    "levels",
    "attributes",
    "weight",
    "across",
    "quantity",
    "customer",
    "time",
)
_MAY_BE_EXPRESSIONS = ("segment", "across")
_LITERAL_OR_COMMENT = re.compile(r"'|\$\w*\$|\b\d|--|/\*")
_DECLARED = ItemsetOptions.declared() | RuleOptions.declared()  # Earlier releases stored the options of both.
_ITEM_LISTS = [name for name, option in _DECLARED.items() if option.role is Role.ITEM_LIST]


def source_name(source: str, verbatim: bool) -> str:
    """Return what the page calls a source: a file's or table's name, or "a query", unless it is `verbatim`."""
    if not source:
        return "not recorded"
    if verbatim:
        return masked(source)
    # A Windows path ends a folder at either slash, so this serves a result from any system.
    return "a query" if user_sql.is_query(source) else PureWindowsPath(source).name


def segment_name(segment: str | None, verbatim: bool) -> str | None:
    """Return what to call a segment in a sentence, or None if there are no segments."""
    if not segment:
        return None
    return "segment" if not verbatim and _LITERAL_OR_COMMENT.search(segment) else masked(segment)


def settings(result: OpenResult, verbatim: bool) -> list[tuple[str, str]]:
    """List the thresholds, every other option that was set and bears on the result, and the filters."""
    options = dict(result.stored.run.options)
    defaults = {name: option.default for name, option in _DECLARED.items()}
    if "score" not in result.own_columns:  # A feed has no thresholds. Other rules show theirs, even by default.
        support, count = default_thresholds(options["min_support"], options["min_count"], result.stored.segmented)
        options |= {"min_support": support, "min_count": count}
        del defaults["min_confidence"]
    given = [
        (name, value)
        for name, value in options.items()
        if value not in (defaults.get(name), None, [])
        and name not in _HAVE_NO_BEARING
        and (name, value) != ("shape", "lines")
    ]
    given += [("filter", code) for code in result.filters]
    return [(name, _as_written(value) if verbatim else _without_literals(name, value, result)) for name, value in given]


def revenue(request: BasketRequest, lines: Lines, is_as_mined: bool, verbatim: bool) -> dict[str, Any]:
    """Describe what was summed as revenue, and over which baskets. The call's own notes would quote paths and rows."""

    def told(code: str) -> str:
        return masked(code) if verbatim else _on_columns(code, "duckdb")

    filtered = f", filtered {told(lines.options.where)}" if lines.options.where else ""
    other_baskets = None if is_as_mined else source_name(lines.description, verbatim) + filtered
    return {"amount": told(request.amount or ""), "otherBaskets": other_baskets}


def _as_written(value: Any) -> str:
    return masked(", ".join(value) if isinstance(value, list) else str(value))


def _without_literals(name: str, value: Any, result: OpenResult) -> str:
    if name in ("where", "filter") or (name in _MAY_BE_EXPRESSIONS and _LITERAL_OR_COMMENT.search(value)):
        # In Spark's SQL, "double quotes" hold text, not a column's name. A blanked source may have been Spark's.
        may_be_spark = name != "filter" and result.stored.run.source in ("<Spark DataFrame>", "")
        return _on_columns(value, "spark" if may_be_spark else "duckdb")
    if name in (*_ITEM_LISTS, "columns"):  # One-hot columns are items too.
        return counted(len(value), "columns" if name == "columns" else "items")
    if name == "bins":
        return f"on {', '.join(value)}"
    is_choice = name == "min_support" or (name in _DECLARED and isinstance(_DECLARED[name].check, OneOf))
    return _as_written(value) if name in _NAME_COLUMNS or is_choice or isinstance(value, int | float) else "(given)"


def _on_columns(condition: str, dialect: str) -> str:
    """Describe a condition by its columns alone, without its literals and comments.

    >>> _on_columns("lower(email) = 'ann@example.com' AND qty > 0 -- Ann", "duckdb")
    'on email, qty'
    """
    try:
        names = set(user_sql.columns_in(condition, dialect))
    except sqlglot.errors.SqlglotError:
        names = set()
    return f"on {', '.join(sorted(names))}" if names else "on a condition"

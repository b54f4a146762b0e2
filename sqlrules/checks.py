"""Checks of single arguments.

A check takes an argument's name and value. It returns the value in a plain form, or raises an error that names the
argument.
"""

import math
import os
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from sqlrules.errors import SqlRulesError, listing

Check = Callable[[str, Any], Any]

LARGEST_WHOLE = 10**15


def optional(check: Check, name: str, value: Any) -> Any:
    """Apply a check to a value, unless the value is None."""
    return None if value is None else check(name, value)


def number(name: str, value: Any) -> float:
    """Return a finite number as a float. True and False are refused."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise SqlRulesError(f"{name} must be a number, not {value!r}.")
    try:
        if math.isfinite(value):
            return float(value)
    except (OverflowError, ValueError):
        pass
    raise SqlRulesError(f"{name} must be a finite number, not {value!r}.")


def whole(name: str, value: Any) -> int:
    """Return a whole number from 1 to `LARGEST_WHOLE` as an int."""
    checked = number(name, value)
    if not (checked.is_integer() and 1 <= checked <= LARGEST_WHOLE):
        raise SqlRulesError(f"{name} must be a whole number from 1 to {LARGEST_WHOLE:,}, not {value!r}.")
    return int(checked)


def not_negative(name: str, value: Any) -> float:
    if (checked := number(name, value)) < 0:
        raise SqlRulesError(f"{name} must be 0 or more, not {value!r}.")
    return checked


def fraction(name: str, value: Any) -> float:
    if not 0 <= (checked := number(name, value)) <= 1:
        raise SqlRulesError(f"{name} must be a fraction from 0 to 1 (5% is 0.05), not {value!r}.")
    return checked


def support(name: str, value: Any) -> float | str:
    """Return a minimum support, which is "auto" or a fraction above 0 and at most 1."""
    if isinstance(value, str) and value == "auto":
        return value
    if not 0 < (checked := number(name, value)) <= 1:
        raise SqlRulesError(
            f"{name} must be a fraction above 0 and at most 1 (5% is 0.05), not {value!r}. "
            "For a number of baskets, use min_count."
        )
    return checked


def flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool):
        raise SqlRulesError(f"{name} must be True or False, not {value!r}.")
    return value


def text(name: str, value: Any) -> str:
    if not isinstance(value, str) or not value:
        raise SqlRulesError(f"{name} must be text that is not empty, not {value!r}.")
    return value


class OneOf:
    """A check that a value is one of the given words. The help lists the same words as the option's choices."""

    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def __call__(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise SqlRulesError(f"{name} must be one of {listing(self.choices)}, not {value!r}.")
        return value


def anything(name: str, value: Any) -> Any:
    """Accept any value. This is for an argument, such as a source, that only the stage which uses it can judge."""
    return value


def items_or_source(name: str, value: Any) -> Any:
    """Return a list of items as a tuple of text, and None, text, a path or a frame unchanged.

    The items are read at once, because an iterable may work only on the caller's thread.
    """
    if value is None or isinstance(value, str | os.PathLike) or hasattr(value, "columns"):
        return value
    return tuple(spelling for item in spellings(name, value) for spelling in item)


def spellings(name: str, values: Any) -> list[tuple[str, ...]]:
    """Return the spellings of each item as text.

    A frame's 39.0 is also spelt 39, as rules that were mined from a file have it.
    """
    return [
        items(name, [item, int(item)] if isinstance(item, float) and item.is_integer() else [item])
        for item in several(values)
    ]


def several(value: Any) -> tuple[Any, ...]:
    """Return the values of an iterable as a tuple. Text or any other single value gives a tuple of one."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else (value,)


def names(name: str, value: Any) -> tuple[str, ...]:
    """Return one or several names as a tuple without repeats."""
    return tuple(dict.fromkeys(text(name, each) for each in several(value)))


def date_and_time(name: str, value: Any) -> tuple[str, ...]:
    if len(columns := names(name, value)) > 2:
        raise SqlRulesError(f"{name} must name one column, or a column of dates and one of times, not {value!r}.")
    return columns


def items(name: str, value: Any) -> tuple[str, ...]:
    """Return one or several items as text, without repeats. The text is later cast to the item column's type."""
    values = several(value)
    if any(each is None for each in values):
        raise SqlRulesError(f"{name} holds None, which is no item.")
    return tuple(dict.fromkeys(as_typed(each) for each in values))


def as_typed(value: object) -> str:
    """Return a value as text that DuckDB can cast back to that value."""
    return "".join(f"\\x{byte:02X}" for byte in value) if isinstance(value, bytes) else str(value)


def some_items(name: str, value: Any) -> tuple[str, ...]:
    """Return the items as text, as `items` does, but refuse an empty list."""
    if not (values := items(name, value)):
        raise SqlRulesError(f"{name} is an empty list, which nothing could meet. Name an item or leave it out.")
    return values


def separator(name: str, value: Any) -> str:
    """Return a separator, translating "tab", "space" and the escapes that a shell passes on as they were typed."""
    return {"\\t": "\t", "\\n": "\n", "\\x01": "\x01", "tab": "\t", "space": " "}.get(text(name, value), str(value))


def delimiter(name: str, value: Any) -> str:
    """Return a file's separator, which must be one character other than a double quote, a line end or NUL."""
    mark = separator(name, value)
    if len(mark) != 1 or mark in '"\r\n\0':
        raise SqlRulesError(f"{name} must be one character such as ';', or 'tab' or 'space', not {value!r}.")
    return mark


def encoding(name: str, value: Any) -> str:
    try:
        "".encode(text(name, value))
    except (LookupError, ValueError) as error:
        raise SqlRulesError(f"{name} must name a text encoding such as 'utf-8' or 'cp1252', not {value!r}.") from error
    return str(value)


def sheet(name: str, value: Any) -> str | int:
    """Return the name or the number of a sheet."""
    return value if isinstance(value, int) and not isinstance(value, bool) else text(name, value)


def bins(name: str, value: Any) -> dict[str, int | tuple[float, ...]]:
    """Return a dict from each column to its number of bins, or to its rising edges."""
    if not isinstance(value, Mapping):
        raise SqlRulesError(f"{name} must map columns to a number of bins or to edges: {{'age': 4}}.")
    return {text(name, column): _bin(f"{name}[{column!r}]", each) for column, each in value.items()}


def _bin(name: str, value: Any) -> int | tuple[float, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        return whole(name, value)
    edges = tuple(number(name, edge) for edge in value)
    if list(edges) != sorted(set(edges)):
        raise SqlRulesError(f"The edges of {name} must rise, not be {list(edges)}.")
    return edges

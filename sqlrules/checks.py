"""Checks of single arguments. Each takes a name and a value, and returns the value in its plain form."""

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
    return None if value is None else check(name, value)


def number(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise SqlRulesError(f"{name} must be a number, not {value!r}.")
    try:
        if math.isfinite(value):
            return float(value)
    except (OverflowError, ValueError):
        pass
    raise SqlRulesError(f"{name} must be a finite number, not {value!r}.")


def whole(name: str, value: Any) -> int:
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
    """A check that a value is one of some words, which the help lists too."""

    def __init__(self, *choices: str) -> None:
        self.choices = choices

    def __call__(self, name: str, value: Any) -> str:
        if not isinstance(value, str) or value not in self.choices:
            raise SqlRulesError(f"{name} must be one of {listing(self.choices)}, not {value!r}.")
        return value


def anything(name: str, value: Any) -> Any:
    """Let a value pass that only the stage which uses it can judge, such as a source."""
    return value


def items_or_source(name: str, value: Any) -> Any:
    """Take in a list of items, which may be bound to the caller's thread. Text, a path and a frame stay as they are."""
    if value is None or isinstance(value, str | os.PathLike) or hasattr(value, "columns"):
        return value
    return tuple(spelling for item in spellings(name, value) for spelling in item)


def spellings(name: str, values: Any) -> list[tuple[str, ...]]:
    """Give each item as text. A frame's 39.0 is also 39, which is how rules that were mined from a file have it."""
    return [
        items(name, [item, int(item)] if isinstance(item, float) and item.is_integer() else [item])
        for item in several(values)
    ]


def several(value: Any) -> tuple[Any, ...]:
    """A lone value stands for a list of one."""
    return tuple(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else (value,)


def names(name: str, value: Any) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text(name, each) for each in several(value)))


def items(name: str, value: Any) -> tuple[str, ...]:
    """Items as text, which is later read in the item column's type."""
    values = several(value)
    if any(each is None for each in values):
        raise SqlRulesError(f"{name} holds None, which is no item.")
    return tuple(dict.fromkeys(as_typed(each) for each in values))


def as_typed(value: object) -> str:
    """A value as the text that DuckDB casts back to it."""
    return "".join(f"\\x{byte:02X}" for byte in value) if isinstance(value, bytes) else str(value)


def some_items(name: str, value: Any) -> tuple[str, ...]:
    if not (values := items(name, value)):
        raise SqlRulesError(f"{name} is an empty list, which nothing could meet. Name an item or leave it out.")
    return values


def separator(name: str, value: Any) -> str:
    """A shell hands on an escape as it was typed."""
    return {"\\t": "\t", "\\n": "\n", "\\x01": "\x01", "tab": "\t", "space": " "}.get(text(name, value), str(value))


def delimiter(name: str, value: Any) -> str:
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
    return value if isinstance(value, int) and not isinstance(value, bool) else text(name, value)


def bins(name: str, value: Any) -> dict[str, int | tuple[float, ...]]:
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

"""Read Python iterables of baskets, or of records such as dicts and named tuples."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from numbers import Number
from typing import Any

import numpy as np
import pyarrow as pa

from sqlrules.errors import SqlRulesError
from sqlrules.sources import cursors
from sqlrules.sources.arrow_columns import to_arrow
from sqlrules.sources.frames import Records, is_matrix

EXAMPLE = "[['milk', 'bread'], ['milk']]"
AS_MATRIX = "If each column is an item, give a frame or a NumPy or SciPy matrix, with shape='onehot'."


@dataclass(frozen=True)
class BasketList:
    """The baskets of an iterable as an Arrow table, with one row for each basket."""

    table: pa.Table  # Columns: basket, items.


def collect(source: Any) -> BasketList | Records | cursors.NamedRows:
    """Read an iterable into memory in one pass.

    Its first element decides whether it holds dicts, named rows or baskets.
    """
    if isinstance(source, Mapping | bytes | bytearray) or hasattr(source, "readline"):
        raise SqlRulesError(f"source cannot be a {type(source).__name__}. Give a path, a frame, or baskets: {EXAMPLE}.")
    if is_matrix(source) and not (isinstance(source, np.ndarray) and (source > 1).any()):
        raise SqlRulesError(f"The matrix holds marks such as 0 and 1, not items. {AS_MATRIX}")
    rows = iter(source)
    first = list(islice(rows, 1))
    if first and isinstance(first[0], Mapping):
        return Records(chain(first, rows))
    if first and (names := cursors.field_names(first[0])):
        return cursors.named_rows(names, [*first, *rows])
    items: list[Any] = []
    ends = [0]
    for basket in chain(first, rows):
        if isinstance(basket, str | bytes | Mapping) or not (basket is None or isinstance(basket, Iterable)):
            raise SqlRulesError(
                f"Each basket must be a list of items, as in {EXAMPLE}, but basket {len(ends):,} is {basket!r:.60}."
            )
        items.extend(() if basket is None else basket)
        ends.append(len(items))
    lists = pa.LargeListArray.from_arrays(pa.array(ends, pa.int64()), _items(items))
    return BasketList(pa.table({"basket": np.arange(1, len(ends)), "items": lists}))


def _items(items: list[Any]) -> pa.Array:
    """Return the items as one Arrow array, and refuse booleans, nested values and mixed types."""
    kinds = set(map(type, items)) - {type(None)}
    if kinds & {bool, np.bool_}:
        raise SqlRulesError(f"The baskets hold True and False, not items. {AS_MATRIX}")
    is_nested = any(issubclass(kind, Iterable) and not issubclass(kind, str | bytes) for kind in kinds)
    array, is_mixed = to_arrow([] if is_nested else items)
    if is_nested or is_mixed:
        raise SqlRulesError("Items must be single values of one type. Turn them into text with str().")
    if array.type == pa.large_string() and all(issubclass(kind, Number) for kind in kinds):
        raise SqlRulesError("These items cannot be stored as numbers. Turn them into text with str().")
    return array if kinds else array.cast(pa.string())

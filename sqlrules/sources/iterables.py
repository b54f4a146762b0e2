"""Python iterables: of baskets, or of records that are dicts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa

from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import SourceOptions
from sqlrules.sources.arrow_columns import array_of
from sqlrules.sources.frames import ARROW_ERRORS
from sqlrules.sources.source import Source

_EXAMPLE = "[['milk', 'bread'], ['milk']]"


@dataclass(frozen=True)
class BasketList:
    table: pa.Table  # basket, items


def collect(source: Iterable[Any]) -> BasketList | pa.Table:
    """Go through an iterable once."""
    if isinstance(source, Mapping | bytes | bytearray) or hasattr(source, "readline"):
        raise SqlRulesError(
            f"source cannot be a {type(source).__name__}. Give a file's path, a frame, or baskets such as {_EXAMPLE}."
        )
    rows = iter(source)
    first = [row for _, row in zip(range(1), rows, strict=False)]
    if first and isinstance(first[0], Mapping):
        return _records([*first, *rows])
    items: list[Any] = []
    ends = [0]
    for basket in chain(first, rows):
        if isinstance(basket, str | bytes | Mapping) or not (basket is None or isinstance(basket, Iterable)):
            raise SqlRulesError(
                f"Each basket must be a list of items, as in {_EXAMPLE}, but basket {len(ends):,} is {basket!r:.60}."
            )
        items.extend(() if basket is None else basket)
        ends.append(len(items))
    lists = pa.LargeListArray.from_arrays(pa.array(ends, pa.int64()), _items(items))
    return BasketList(pa.table({"basket": np.arange(1, len(ends)), "items": lists}))


def open_baskets(session: Session, baskets: BasketList) -> Source:
    table = session.register("baskets", baskets.table)
    return Source(table, session.columns(table), "<iterable>", True, of_baskets=True)


def check_options(source: object, options: SourceOptions) -> None:
    if isinstance(source, BasketList) and (
        options.basket or options.item or options.columns or options.shape not in (None, "baskets")
    ):
        raise SqlRulesError(
            f"An iterable such as {_EXAMPLE} has one basket per element and no columns, so leave out basket, item, "
            "columns and shape. For rows with named columns, give a frame or an iterable of dicts."
        )


def _items(items: list[Any]) -> pa.Array:
    kinds = set(map(type, items)) - {type(None)}
    if len(kinds) > 1:  # NaN is how pandas pads
        kinds = {type(item) for item in items if item is not None and not (isinstance(item, float) and item != item)}
    if kinds & {bool, np.bool_}:
        raise SqlRulesError("The baskets hold True and False, not items. Give a frame, with shape='onehot'.")
    families = {
        "text" if issubclass(kind, str) else "number" if issubclass(kind, Real) else kind.__name__ for kind in kinds
    }
    if len(families) > 1 or any(issubclass(kind, list | tuple | set | frozenset | dict | np.ndarray) for kind in kinds):
        raise SqlRulesError(
            f"Items must be single values of one type, but the baskets hold {listing(sorted(families))}. "
            "Turn them into text with str()."
        )
    try:
        return array_of(items, None if kinds else pa.string())
    except ARROW_ERRORS as error:
        raise SqlRulesError(f"These items cannot be stored: {error}. Turn them into text with str().") from error


def _records(rows: list[Any]) -> pa.Table:
    if not all(isinstance(row, Mapping) for row in rows):
        raise SqlRulesError("The source mixes dicts with other values. Give only records, or only baskets.")
    columns = {}
    for name in dict.fromkeys(chain.from_iterable(rows)):
        try:
            columns[str(name)] = array_of([row.get(name) for row in rows])
        except ARROW_ERRORS as error:
            raise SqlRulesError(f"The values of {name!r} must be of one type: {error}") from error
    return pa.table(columns)

"""An Arrow table as a pandas frame whose lists of items are plain Python objects."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

_SIDES = frozenset({"antecedent", "consequent", "items", "antecedents", "consequents", "itemsets"})


def to_frame(pandas: ModuleType, table: "pa.Table", convert: Callable[[list[Any]], list[Any]] = list) -> "pd.DataFrame":
    """`convert` turns a batch of sides, as lists, into their cells."""
    sides = [name for name in table.column_names if name in _SIDES]
    frame = table.drop_columns(sides).to_pandas()
    with _no_garbage_collection():
        for name in sides:
            cells = [cell for chunk in table[name].chunks for cell in convert(chunk.to_pylist())]
            frame[name] = pandas.Series(cells, dtype=object)
    return frame[table.column_names]


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Python would search millions of new lists for cycles again and again, which takes most of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()

"""Items and segments as the Python values that a recommender offers."""

from contextlib import suppress
from typing import Any

import pyarrow as pa
from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import types

# Arrow gives values of these types as objects that do not pickle, or as DuckDB's internal bytes.
_ALWAYS_TEXT = frozenset({"interval", "variant"})
# Python lacks some values of these types: infinity, years outside 1 to 9999, 24:00, and nanoseconds.
_DATES_AND_TIMES = frozenset(
    {"date", "time", "time_ns", "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns", "timestamp with time zone"}
)


def python_values(column: pa.ChunkedArray, texts: pa.ChunkedArray, kind: DuckDBPyType) -> list[Any]:
    """Return a column's values, or their `texts` if Python cannot hold every one of them exactly."""
    is_held = not types.holds(kind, _ALWAYS_TEXT) and (not types.holds(kind, _DATES_AND_TIMES) or _survives(column))
    values: list[Any] = (column if is_held else texts).to_pylist()
    return values


def _survives(column: pa.ChunkedArray) -> bool:
    """Tell whether a column's values are the same after a trip to Python and back."""
    with suppress(OverflowError, ValueError, pa.ArrowException):
        return bool(pa.chunked_array([column.to_pylist()], column.type).equals(column))
    return False

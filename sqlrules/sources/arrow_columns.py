"""Convert a column of any library to an Arrow type that DuckDB reads correctly.

Without this, DuckDB takes a pandas period for a number and refuses some numeric types. On a dictionary of anything but
text, it may fail in a way that invalidates the whole database.
"""

import sys
from datetime import date, datetime, time
from typing import Any

import pyarrow as pa

from sqlrules.db.arrow_types import Conversion
from sqlrules.errors import require

_PANDAS_RANGES = ("pandas.interval", "pandas.period")
_MOST_DIGITS = 38
_MISSING = ("None", "nan", "NaT", "<NA>")


def is_a(value: object, module: str, *names: str) -> bool:
    """Return whether a value is an instance of one of a library's named classes, without importing the library."""
    return module in sys.modules and isinstance(value, tuple(getattr(sys.modules[module], name) for name in names))


def to_arrow(column: Any) -> tuple[pa.Array | pa.ChunkedArray, bool]:
    """Return the column as Arrow, and whether it mixes types.

    If Arrow has no one type for the values, they become text, and equal values get the same text.
    """
    if is_a(column, "polars", "Series"):
        is_foreign = str(column.dtype) in ("Object", "Int128", "UInt128")
        column = column.to_list() if is_foreign else with_pandas_types(column.to_frame().to_arrow())[0]
    elif is_a(getattr(column, "dtype", None), "pandas", "SparseDtype"):
        column = column.sparse.to_dense()
    elif is_a(column, "scipy.sparse", "spmatrix"):
        column = column.toarray().ravel()
    if isinstance(column, pa.ChunkedArray):
        return READABLE.of_column(column), False
    kinds = set(map(type, column)) if str(getattr(column, "dtype", "object")) == "object" else set()
    if date in kinds and any(issubclass(kind, datetime) for kind in kinds):
        # Turn dates into midnights. Arrow would take the type from the first value, and might cut off the times.
        column = [datetime.combine(each, time()) if type(each) is date else each for each in column]
    try:
        return READABLE.of_column(pa.array(column, from_pandas=True)), False
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        texts = {each: str(each) for each in column if isinstance(each, str) or str(each) not in _MISSING}
        return pa.array(map(texts.get, column), pa.large_string()), len(set(map(type, texts))) > 1


def with_pandas_types(table: pa.Table) -> pa.Table:
    """Return the table with its pandas periods and intervals restored to their Arrow extension types.

    Arrow knows these types only after pandas has converted one. Until then, they are only metadata on the field.
    """
    names = {(field.metadata or {}).get(b"ARROW:extension:name", b"").decode() for field in table.schema}
    if names.isdisjoint(_PANDAS_RANGES):
        return table
    pa.array(require("pandas", "A column of pandas periods or intervals", "pandas").array([], "period[D]"))
    return pa.RecordBatchReader.from_stream(table).read_all()


def _is_unreadable(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return kind.value_type not in (pa.string(), pa.large_string())
    if isinstance(kind, pa.BaseExtensionType):  # DuckDB knows Arrow's own extension types, such as UUIDs.
        return not kind.extension_name.startswith("arrow.") or READABLE.changes(kind.storage_type)
    return bool(pa.types.is_run_end_encoded(kind) or pa.types.is_float16(kind) or pa.types.is_decimal256(kind))


def _to_readable(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return READABLE.of_column(array.dictionary).take(array.indices)
    if pa.types.is_run_end_encoded(kind):
        from pyarrow import compute

        runs = pa.RunEndEncodedArray.from_arrays(array.run_ends, pa.array(range(len(array.values)), pa.int64()))
        return READABLE.of_column(array.values).take(compute.run_end_decode(runs.slice(array.offset, len(array))))
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name not in _PANDAS_RANGES:
            return array.storage
        codes, distinct = kind.to_pandas_dtype().__from_arrow__(array).factorize()
        return pa.array(map(str, distinct), pa.large_string()).take(pa.array(codes, mask=codes < 0))
    if pa.types.is_float16(kind):
        return array.cast(pa.float32())
    return array.cast(pa.decimal128(kind.precision, kind.scale) if kind.precision <= _MOST_DIGITS else pa.string())


READABLE = Conversion(_is_unreadable, _to_readable)

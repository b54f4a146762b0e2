"""Columns in Arrow types that DuckDB reads rightly.

It takes a pandas period for a number, refuses some numbers, and on a dictionary of anything but plain values may fail
in a way that invalidates the whole database.
"""

import sys
from typing import Any

import pyarrow as pa

from sqlrules.db.arrow_types import Conversion
from sqlrules.errors import require

_PANDAS_RANGES = ("pandas.interval", "pandas.period")
_MOST_DIGITS = 38


def array_of(values: Any, kind: pa.DataType | None = None) -> pa.Array | pa.ChunkedArray:
    """Python values or a pandas column. Intervals and periods become the text that pandas shows."""
    try:
        return READABLE.of_column(pa.array(values, kind, from_pandas=True))
    except pa.ArrowException:
        pandas = sys.modules.get("pandas")
        if not pandas:
            raise
        cells = pandas.Series(list(values), dtype=object)
        if not all(isinstance(cell, pandas.Interval | pandas.Period) for cell in cells.dropna()):
            raise
        return _as_text(cells)


def with_pandas_types(table: pa.Table) -> pa.Table:
    """Arrow knows pandas' types only once pandas has used one. Until then they are a remark on the field."""
    names = {(field.metadata or {}).get(b"ARROW:extension:name", b"").decode() for field in table.schema}
    if names.isdisjoint(_PANDAS_RANGES):
        return table
    pa.array(require("pandas", "A column of pandas periods or intervals", "pandas").array([], "period[D]"))
    return pa.RecordBatchReader.from_stream(table).read_all()


def _is_unreadable(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind) or pa.types.is_run_end_encoded(kind):
        values = kind.value_type
        is_plain = not (values.num_fields or isinstance(values, pa.DictionaryType | pa.BaseExtensionType))
        return not is_plain or _is_unreadable(values)
    if isinstance(kind, pa.BaseExtensionType):  # DuckDB knows Arrow's own, such as UUIDs
        return not kind.extension_name.startswith("arrow.") or READABLE.changes(kind.storage_type)
    return bool(pa.types.is_float16(kind) or pa.types.is_decimal256(kind))


def _to_readable(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return READABLE.of_column(array.dictionary).take(array.indices)
    if pa.types.is_run_end_encoded(kind):
        from pyarrow import compute

        runs = pa.RunEndEncodedArray.from_arrays(array.run_ends, pa.array(range(len(array.values)), pa.int64()))
        return READABLE.of_column(array.values).take(compute.run_end_decode(runs.slice(array.offset, len(array))))
    if isinstance(kind, pa.BaseExtensionType):
        if kind.extension_name in _PANDAS_RANGES:
            return _as_text(kind.to_pandas_dtype().__from_arrow__(array))
        return array.storage
    if pa.types.is_float16(kind):
        return array.cast(pa.float32())
    return array.cast(pa.decimal128(kind.precision, kind.scale) if kind.precision <= _MOST_DIGITS else pa.string())


def _as_text(values: Any) -> pa.Array:
    codes, distinct = values.factorize()
    return pa.array(map(str, distinct), pa.large_string()).take(pa.array(codes, mask=codes < 0))


READABLE = Conversion(_is_unreadable, _to_readable)

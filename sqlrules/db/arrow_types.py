"""Replacing Arrow types at any depth, and undoing what a connection's `arrow_*` settings do to its results."""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Conversion:
    """A replacement of Arrow types: `convert` is called on each array whose type `applies` accepts, at any depth."""

    applies: Callable[[pa.DataType], bool]
    convert: Callable[[pa.Array], pa.Array]

    def changes(self, kind: pa.DataType) -> bool:
        """Return whether the conversion applies to a type, or to any type nested in it."""
        return self.applies(kind) or any(self.changes(kind.field(place).type) for place in range(kind.num_fields))

    def of_column(self, column: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
        if not self.changes(column.type):
            return column
        if isinstance(column, pa.ChunkedArray):
            return pa.chunked_array(map(self.of_column, column.chunks or [pa.nulls(0, column.type)]))
        if self.applies(column.type):
            return self.of_column(self.convert(column))
        if isinstance(column, pa.StructArray):
            members = [self.of_column(member) for member in column.flatten()]
            return pa.StructArray.from_arrays(members, column.type.names, mask=column.is_null())
        if isinstance(column, pa.MapArray):
            entries = column.cast(pa.list_(column.type.field(0)))
            keys, values = self.of_column(entries.flatten()).flatten()
            return pa.MapArray.from_arrays(_offsets(entries), keys, values, mask=column.is_null())
        if isinstance(column, pa.UnionArray | pa.RunEndEncodedArray):
            return column
        return _as_list(column, self.of_column(column.flatten()))

    def of_table(self, table: pa.Table) -> pa.Table:
        for place, field in enumerate(table.schema):
            if self.changes(field.type):
                table = table.set_column(place, field.name, self.of_column(table.column(place)))
        return table

    def of_stream(self, reader: pa.RecordBatchReader) -> pa.RecordBatchReader:
        if not any(map(self.changes, reader.schema.types)):
            return reader
        names = reader.schema.names
        schema = self.of_table(pa.Table.from_batches([], reader.schema)).schema
        batches = (pa.record_batch(list(map(self.of_column, batch.columns)), names) for batch in reader)
        return pa.RecordBatchReader.from_batches(schema, batches)


def _as_list(lists: pa.Array, members: pa.Array) -> pa.Array:
    kind = pa.LargeListArray if isinstance(lists, pa.LargeListArray | pa.LargeListViewArray) else pa.ListArray
    return kind.from_arrays(_offsets(lists), members, mask=lists.is_null())


def _offsets(lists: pa.Array) -> pa.Array:
    """Return where each list starts once the lists are flattened.

    The offsets that a list view stores cannot serve, because they may be in any order.
    """
    from pyarrow import compute

    return pa.array(np.append(0, np.cumsum(compute.list_value_length(lists).fill_null(0), dtype=np.int64)))


def _is_optional_type(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        return _is_optional_type(kind.value_type)
    return (
        isinstance(kind, pa.BaseExtensionType | pa.ListViewType | pa.LargeListViewType)
        or kind in (pa.string_view(), pa.binary_view())
        or (pa.types.is_decimal(kind) and kind.bit_width < 128)
    )


def _to_default_type(array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return pa.DictionaryArray.from_arrays(array.indices, _to_default_type(array.dictionary))
    if isinstance(kind, pa.ListViewType | pa.LargeListViewType):
        return _as_list(array, array.flatten())
    if kind == pa.uuid():
        return pa.array([each and str(UUID(bytes=each)) for each in array.storage.to_pylist()], pa.string())
    if kind == pa.bool8():
        return array.storage.cast(pa.bool_())
    if isinstance(kind, pa.BaseExtensionType):
        return array.storage
    if pa.types.is_decimal(kind):
        return array.cast(pa.decimal128(kind.precision, kind.scale))
    return array.cast(pa.string() if kind == pa.string_view() else pa.binary())


# DuckDB gives views, narrow decimals and extension types only under an `arrow_*` setting. Most writers and data frames
# refuse some of them, so this conversion restores the default types.
DEFAULT_TYPES = Conversion(_is_optional_type, _to_default_type)

"""Open frames, matrices, records, Arrow data and DuckDB relations, converting only the columns that a job reads."""

import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlrules.db.catalog import fold
from sqlrules.db.render import identifier, text
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.arrow_columns import is_a, to_arrow, with_pandas_types
from sqlrules.sources.cursors import NamedRows
from sqlrules.sources.pivots import MARGIN
from sqlrules.sources.source import ITEMS, POSITION, Source, among
from sqlrules.sources.wanted import WantedColumns

NamedColumns = list[tuple[str, Any]]


class Records(list[Any]):
    """The dicts that an iterable yielded, each of which is one row."""


def is_frame(source: object) -> bool:
    """Return whether a source is a table of columns that `open_frame` reads, rather than a sequence of baskets."""
    if is_a(source, "pandas", "Series") or is_a(source, "polars", "Series") or isinstance(source, pa.ChunkedArray):
        return False
    is_lazy = is_a(source, "polars", "LazyFrame") or is_a(source, "pyarrow.dataset", "Dataset")
    return (
        is_lazy or isinstance(source, Records | NamedRows) or is_matrix(source) or hasattr(source, "__arrow_c_stream__")
    )


def is_matrix(source: Any) -> bool:
    """Return whether a source is a two-dimensional NumPy or SciPy array of numbers or booleans."""
    is_array = isinstance(source, np.ndarray) or is_a(source, "scipy.sparse", "sparray", "spmatrix")
    return is_array and source.ndim == 2 and source.dtype.kind in "biuf"


def open_frame(session: Session, source: Any, wanted: WantedColumns) -> Source:
    """Convert the wanted columns of a frame to Arrow, and register them with DuckDB as a `Source`."""
    try:
        description, columns = _columns(source, wanted)
    except Exception as error:  # A lazy frame or a stream runs the user's code, which may raise any error.
        raise SqlRulesError(f"Cannot read the {type(source).__name__}: {error}") from error
    if not columns:
        raise SqlRulesError("The frame has no columns.")
    names, rows = [name for name, _ in columns], source.shape[0] if is_matrix(source) else len(columns[0][1])
    arrays = {} if wanted.has_key else {POSITION: np.arange(1, rows + 1)}
    used = set(wanted.required(names))
    is_of_marks = wanted.options.shape == "onehot" and not wanted.options.present
    if is_of_marks and (marked := _marked_items(columns, rows, wanted)) is not None:
        # Keep the first item column, so that a later check can tell whether it is really a key.
        arrays[ITEMS], used = marked, {*wanted.apart_from_items(names), wanted.item_columns(names)[0]}
    if twice := [name for name, count in Counter(fold(name) for name in names if name in used).items() if count > 1]:
        raise SqlRulesError(f"The frame has more than one column named {listing(twice)}. Rename them.")
    arrays |= {name: _converted(session, name, column) for name, column in columns if name in used}
    arrays |= _looked_at(columns, set(wanted.used(names)) - set(wanted.required(names)))
    table = session.register("frame", pa.table(arrays))
    return Source(table, session.columns(table), description, repeatable=True)


def _columns(source: Any, wanted: WantedColumns) -> tuple[str, NamedColumns]:
    """Return a description of the source, and its columns by name.

    Of a lazy source, only the columns that the job uses are computed.
    """
    if is_a(source, "pandas", "DataFrame"):
        # After a groupby or a pivot, the key is in the index.
        in_index = wanted.apart_from_items([str(name) for name in (*source.index.names, *source.columns)])
        levels = [name for name in source.index.names if name is not None and name not in source.columns]
        index = [(name, source.index.get_level_values(name).to_series()) for name in levels if str(name) in in_index]
        return "<pandas frame>", [(str(name), column) for name, column in (*index, *source.items())]
    if is_a(source, "polars", "DataFrame", "LazyFrame"):
        used = sys.modules["polars"].selectors.by_name(wanted.used(source.collect_schema().names()))
        return "<Polars frame>", [(column.name, column) for column in source.lazy().select(used).collect()]
    if is_matrix(source):
        as_rows = np.asarray if isinstance(source, np.ndarray) else sys.modules["scipy.sparse"].csr_matrix
        return "<matrix>", [(str(place), column) for place, column in enumerate(as_rows(source.T))]
    if isinstance(source, Records):
        if not all(isinstance(record, Mapping) for record in source):
            raise TypeError("it mixes dicts with other values. Give only records, or only baskets.")
        keys = {str(key): key for record in source for key in record}
        return "<iterable>", [(name, [each.get(keys[name]) for each in source]) for name in wanted.used(list(keys))]
    if isinstance(source, NamedRows):
        used = wanted.used(source.names)
        return "<iterable>", [(name, source.column(place)) for place, name in enumerate(source.names) if name in used]
    description = "<relation>" if isinstance(source, duckdb.DuckDBPyRelation) else "<Arrow table>"
    if isinstance(source, duckdb.DuckDBPyRelation):
        source = source.select(*(duckdb.SQLExpression(text(identifier(name))) for name in wanted.used(source.columns)))
    elif is_a(source, "pyarrow.dataset", "Dataset"):
        source = source.to_table(columns=wanted.used(source.schema.names))
    table = with_pandas_types(pa.table(source))
    return description, list(zip(table.column_names, table.columns, strict=True))


def _looked_at(columns: NamedColumns, wanted: set[str]) -> dict[str, pa.Array | pa.ChunkedArray]:
    """Convert the columns that are only looked at. One that is doubled or cannot be converted is passed over."""
    uses, arrays = Counter(fold(name) for name, _ in columns), {}
    for name, column in columns:
        if name in wanted and uses[fold(name)] == 1:
            with suppress(pa.ArrowException, TypeError):
                arrays[name], _ = to_arrow(column)
    return arrays


def _converted(session: Session, name: str, column: Any) -> pa.Array | pa.ChunkedArray:
    try:
        array, mixed = to_arrow(column)
    except (pa.ArrowException, TypeError) as error:
        raise SqlRulesError(f"The lists in column {name!r} must hold values of one type: {error}") from error
    if mixed:
        session.note(f"The column {name!r} mixes types, and was read as text.")
    return array


def _marked_items(columns: NamedColumns, rows: int, wanted: WantedColumns) -> pa.Array | None:
    """Return the list of items in each one-hot row, or None if an item column is missing or is not flags or numbers.

    This is done in NumPy, which skips empty cells far faster than SQL does.
    """
    names = [name for name, _ in columns]
    item_columns = set(wanted.item_columns(names))
    try:
        marked = [(name, _marked_rows(column)) for name, column in columns if name in item_columns]
    except (TypeError, ValueError):
        return None
    if not marked or len(among(names, wanted.options.columns)) < len(wanted.options.columns):
        return None
    items, rows_of_item = zip(*marked, strict=True)
    row = np.concatenate(rows_of_item).astype(np.int64)
    if _may_hold_totals(dict(columns), dict(marked), row):
        return None
    codes = np.repeat(np.arange(len(items), dtype=np.int32), list(map(len, rows_of_item)))[row.argsort(kind="stable")]
    ends = np.concatenate([[0], np.bincount(row, minlength=rows).cumsum()])
    return pa.LargeListArray.from_arrays(ends, pa.array(items, pa.large_string()).take(codes))


def _may_hold_totals(columns: dict[str, Any], marked: dict[str, NDArray[Any]], all_marks: NDArray[Any]) -> bool:
    """Return whether a column or the last row is marked wherever another is, as a total is. SQL checks the sums."""
    first, last = next(iter(marked)), next(reversed(marked))
    if MARGIN.fullmatch(last):
        return True
    if not len(all_marks) or is_a(columns[last], "scipy.sparse", "spmatrix"):
        return False
    filled_rows, last_row = np.count_nonzero(np.bincount(all_marks)), all_marks.max()
    suspects = [name for name in (first, last) if len(marked[name]) == filled_rows]
    if all(rows[-1] == last_row for rows in marked.values() if len(rows)):
        suspects += [first, last]
    return any((np.asarray(columns[name]).astype(float) > 1).any() for name in suspects)


def _marked_rows(column: Any) -> NDArray[Any]:
    """Return the positions of the rows in which a one-hot column is true or above zero."""
    if is_a(column, "scipy.sparse", "spmatrix"):
        return np.asarray(column.indices[column.data > 0])
    if is_a(getattr(column, "dtype", None), "pandas", "SparseDtype") and column.array.fill_value == 0:
        return np.asarray(column.array.sp_index.indices[column.array.sp_values > 0])
    values = np.asarray(column)
    if values.ndim > 1 or values.dtype.kind not in "biufO":
        raise TypeError(values.dtype)
    return np.flatnonzero(values if values.dtype == bool else values.astype(float) > 0)

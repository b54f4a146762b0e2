"""Frames, Arrow data and DuckDB relations. Only the columns that a job reads are handed to DuckDB."""

import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sqlrules.db.catalog import fold
from sqlrules.db.render import identifier, text
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, listing
from sqlrules.sources.arrow_columns import READABLE, array_of, with_pandas_types
from sqlrules.sources.source import MARKED, POSITION, Source, among
from sqlrules.sources.wanted import WantedColumns

ARROW_ERRORS = (pa.ArrowException, OverflowError, TypeError, ValueError)


@dataclass(frozen=True)
class _Frame:
    description: str
    rows: int
    columns: list[tuple[str, Any]]
    to_arrow: Callable[[str, Any], pa.Array | pa.ChunkedArray]
    marked_rows: Callable[[Any], NDArray[Any] | None]  # of a one-hot column, or None if it is not of flags or numbers


def is_frame(source: object) -> bool:
    if _is(source, "pandas", "DataFrame") or _is(source, "polars", "LazyFrame"):
        return True
    is_column = (
        _is(source, "pandas", "Series") or _is(source, "polars", "Series") or isinstance(source, pa.ChunkedArray)
    )
    return hasattr(source, "__arrow_c_stream__") and not is_column


def open_relation(session: Session, relation: duckdb.DuckDBPyRelation, wanted: WantedColumns) -> Source:
    try:
        table = session.register("relation", relation)
    except duckdb.InvalidInputException:  # it belongs to another connection, which must run it
        used = [duckdb.SQLExpression(text(identifier(name))) for name in wanted.used(relation.columns)]
        return replace(open_frame(session, relation.select(*used).to_arrow_table(), wanted), description="<relation>")
    return Source(table, session.columns(table), "<relation>", repeatable=False)


def open_frame(session: Session, source: Any, wanted: WantedColumns) -> Source:
    frame = _from_pandas(session, source, wanted) if _is(source, "pandas", "DataFrame") else _from_arrow(source)
    names = [name for name, _ in frame.columns]
    if not names:
        raise SqlRulesError("The frame has no columns.")
    marked = _marked_items(frame, names, wanted) if wanted.options.shape == "onehot" else None
    if marked is not None:  # the first item column stays, to be told from a key
        used = {*wanted.apart_from_items(names), wanted.item_columns(names)[0]}
    else:
        used = set(wanted.used(names) if wanted.options.item or wanted.across_columns else names)
    columns = [(name, column) for name, column in frame.columns if name in used]
    if twice := [name for name, count in Counter(fold(name) for name, _ in columns).items() if count > 1]:
        raise SqlRulesError(f"The frame has more than one column named {listing(twice)}. Rename them.")
    arrays = {name: frame.to_arrow(name, column) for name, column in columns}
    if marked is not None:
        arrays[MARKED] = marked
    if not wanted.options.basket:
        arrays[POSITION] = np.arange(1, frame.rows + 1)
    table = session.register("frame", pa.table(arrays))
    return Source(table, session.columns(table), frame.description, repeatable=True)


def _marked_items(frame: _Frame, names: list[str], wanted: WantedColumns) -> pa.Array | None:
    """Each one-hot row's items. Most cells are empty, and NumPy passes over those far faster than SQL."""
    if len(among(names, wanted.options.columns)) < len(wanted.options.columns):
        return None
    item_columns, items, rows = set(wanted.item_columns(names)), [], []
    for name, column in frame.columns:
        if name in item_columns:
            if (marked := frame.marked_rows(column)) is None:
                return None
            items.append(name)
            rows.append(marked)
    if not rows:
        return None
    row = np.concatenate(rows).astype(np.int64)
    codes = np.repeat(np.arange(len(items), dtype=np.int32), [len(each) for each in rows])[row.argsort(kind="stable")]
    ends = np.concatenate([[0], np.bincount(row, minlength=frame.rows).cumsum()])
    return pa.LargeListArray.from_arrays(ends, pa.array(items, pa.large_string()).take(codes))


def _from_arrow(source: Any) -> _Frame:
    polars = _is(source, "polars", "DataFrame") or _is(source, "polars", "LazyFrame")
    try:
        table = source.lazy().collect().to_arrow() if polars else pa.table(source)
    except Exception as error:  # a lazy frame or a stream runs the user's own code, with its library's errors
        raise SqlRulesError(f"Cannot read the {type(source).__name__}: {error}") from error
    table = with_pandas_types(table)
    columns = list(zip(table.column_names, table.columns, strict=True))
    description = "<Polars frame>" if polars else "<Arrow table>"
    return _Frame(description, table.num_rows, columns, lambda _, column: READABLE.of_column(column), _marked_in_arrow)


def _marked_in_arrow(column: pa.ChunkedArray) -> NDArray[Any] | None:
    if pa.types.is_integer(column.type) or column.type in (pa.float32(), pa.float64()):
        column = pc.greater(column, pa.scalar(0, column.type))
    return np.asarray(pc.indices_nonzero(column.combine_chunks())) if column.type == pa.bool_() else None


def _from_pandas(session: Session, frame: Any, wanted: WantedColumns) -> _Frame:
    def to_arrow(name: str, column: Any) -> pa.Array | pa.ChunkedArray:
        column = column.sparse.to_dense() if _is(column.dtype, "pandas", "SparseDtype") else column
        try:
            return array_of(column)
        except ARROW_ERRORS as error:
            values = column.astype(object)
            if any(isinstance(value, list | tuple | set | np.ndarray) for value in values):
                raise SqlRulesError(f"The lists in column {name!r} must hold values of one type: {error}") from error
            session.note(f"The column {name!r} mixes types, and was read as text.")
            return pa.array(values.map(str).where(values.notna(), None), pa.string(), from_pandas=True)

    # After a groupby or a pivot, the key is in the index.
    in_index = wanted.apart_from_items([str(name) for name in (*frame.index.names, *frame.columns)])
    levels = [name for name in frame.index.names if name is not None and name not in frame.columns]
    index = [(str(name), frame.index.get_level_values(name).to_series()) for name in levels if str(name) in in_index]
    columns = [*index, *((str(name), column) for name, column in frame.items())]
    return _Frame("<pandas frame>", len(frame), columns, to_arrow, _marked_in_pandas)


def _marked_in_pandas(column: Any) -> NDArray[Any] | None:
    if column.dtype.kind not in "biuf":
        return None
    if _is(column.dtype, "pandas", "SparseDtype"):
        sparse = column.array
        if not (sys.modules["pandas"].notna(sparse.fill_value) and sparse.fill_value > 0):
            return np.asarray(sparse.sp_index.indices[sparse.sp_values > 0])
    values = column.to_numpy() if isinstance(column.dtype, np.dtype) else column.to_numpy(float, na_value=0)
    return np.flatnonzero(values if values.dtype == bool else values > 0)


def _is(value: object, module: str, name: str) -> bool:
    """A library that was never imported has made no value."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))

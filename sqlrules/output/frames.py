"""A result's rows as a pandas or Polars frame, or as the frame that mlxtend would give."""

from collections.abc import Callable
from types import ModuleType
from typing import TYPE_CHECKING, Any

from duckdb.sqltypes import DuckDBPyType

from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError, require
from sqlrules.store import kinds
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/export")

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    from numpy.typing import NDArray

_BATCH_ROWS = 2_000
_NOT_IN_FRAMES = frozenset({"interval", "union"})
_DATES = frozenset({"date", "timestamp", "timestamp_s", "timestamp_ms", "timestamp_ns", "timestamp with time zone"})


def arrow_for_frame(session: Session, rows: Query) -> "pa.Table":
    """Fetch rows as an Arrow table. A column whose values a frame cannot hold, or cannot tell apart, becomes text."""
    cells = [
        build.aliased(types.members_as_text(identifier(name), kind), name)
        if _needs_text(session, rows, identifier(name), kind)
        else identifier(name)
        for name, kind in session.columns(rows).items()
    ]
    return session.arrow(build.select("frame", rows, cells))


def to_pandas(
    pandas: ModuleType, table: "pa.Table", convert: Callable[[list[Any]], object] | None = None
) -> "pd.DataFrame":
    """Convert an Arrow table to pandas. Each list becomes a Python list of its own, or what `convert` makes of that."""
    import pyarrow as pa

    lists = [field.name for field in table.schema if pa.types.is_list(field.type) or pa.types.is_large_list(field.type)]
    frame = table.drop_columns(lists).to_pandas()
    for name in lists:
        cells = _converted(table[name], convert) if convert else _python_lists(table[name])
        frame[name] = pandas.Series(cells, dtype=object)
    return frame[table.column_names]


def to_mlxtend(result: OpenResult) -> "pd.DataFrame":
    """Return the frame of mlxtend's `association_rules`, or for itemsets of `fpgrowth`. Segments add a first column."""
    pandas = require("pandas", "to_mlxtend", "pandas")
    if not result.stored.kind.holds_rules and result.stored.kind is not kinds.ITEMSETS:
        raise SqlRulesError(
            f"mlxtend has frames of rules and itemsets, not of {result.stored.kind.name}. Use to_pandas."
        )
    if result.item_type.id in ("struct", "map", *types.LISTS):
        raise SqlRulesError(f"mlxtend's frozensets cannot hold items of type {result.item_type}. Use to_pandas.")
    if result.stored.kind.holds_rules:
        query = SQL.query("mlxtend_rules", measures=result.sorted_part("measures"), segment=result.segment)
    else:
        query = SQL.query("mlxtend_itemsets", itemsets=result.sorted_part("itemsets"), segment=result.segment)
    known: dict[frozenset[object], frozenset[object]] = {}

    def as_set(side: list[object]) -> frozenset[object]:
        """Return a side as a frozenset. Equal sets are one object, since rules share their sides and a set is large."""
        items = frozenset(side)
        return known.setdefault(items, items)

    table = arrow_for_frame(result.session, query)
    return to_pandas(pandas, table if result.stored.segmented else table.drop_columns("segment"), as_set)


def _converted(column: "pa.ChunkedArray", convert: Callable[[list[Any]], object]) -> list[object]:
    """Convert each list of a column.

    Small batches free the lists before the garbage collector has searched them often.
    """
    batches = (column.slice(start, _BATCH_ROWS) for start in range(0, len(column), _BATCH_ROWS))
    return [convert(members) for batch in batches for members in _python_lists(batch)]


def _python_lists(column: "pa.ChunkedArray") -> "NDArray[Any]":
    """Return a column's lists as Python lists.

    NumPy makes all the lists of one length in one call, several times faster than Arrow makes them.
    """
    import numpy as np
    from pyarrow import compute

    members = _python_values(compute.list_flatten(column))
    lengths = compute.list_value_length(column).fill_null(0).to_numpy()
    starts = lengths.cumsum() - lengths
    lists = np.empty(len(column), object)
    for length in np.unique(lengths):
        rows = np.flatnonzero(lengths == length)
        matrix = members[starts[rows, None] + np.arange(length)]
        lists[rows] = np.fromiter(matrix.tolist(), object, len(rows))
    lists[column.is_null().to_numpy()] = None
    return lists


def _python_values(values: "pa.ChunkedArray") -> "NDArray[Any]":
    import numpy as np
    from pyarrow import compute

    if values.type != "string":
        return np.fromiter(values.to_pylist(), object, len(values))
    distinct = values.unique()  # Few items fill many rules, so each becomes a Python string only once.
    places: NDArray[np.int32] = compute.index_in(values, distinct).to_numpy()
    return np.array(distinct.to_pylist(), object)[places]


def _needs_text(session: Session, rows: Query, column: Sql, kind: DuckDBPyType) -> bool:
    if types.member(kind).id not in _DATES:
        return types.holds(kind, _NOT_IN_FRAMES)
    values = column if kind.id in types.LISTS else build.array([column])
    beyond_python = "len(list_filter($values, lambda x: NOT isfinite(x) OR year(x) NOT BETWEEN 1 AND 9999)) > 0"
    return bool(session.count(build.select("odd_dates", rows, where=snippet(beyond_python, values=values))))

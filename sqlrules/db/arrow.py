"""Moving integer columns between Arrow and NumPy without a copy.

PyArrow's own converters import pandas where it is installed, which takes longer than a small job.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def to_numpy(column: pa.Array | pa.ChunkedArray) -> NDArray[Any]:
    """Return a column of numbers without NULLs as a NumPy array. Only a column in several chunks is copied."""
    kind = np.dtype(column.type.to_pandas_dtype())
    chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
    views = [np.frombuffer(c.buffers()[1], kind, len(c), c.offset * kind.itemsize) for c in chunks if len(c)]
    return views[0] if len(views) == 1 else np.concatenate([np.empty(0, kind), *views])


def from_numpy(values: NDArray[Any]) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, buffer])


def table_of(columns: Mapping[str, NDArray[Any]]) -> pa.Table:
    return pa.table({name: from_numpy(values) for name, values in columns.items()})

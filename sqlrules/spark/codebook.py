"""Turn Arrow batches of baskets into integers, on the executors.

Each (segment, item) of the source has a code, from 1. Code 0 stands for no item.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from sqlrules.db.arrow import to_numpy

Numbers: TypeAlias = NDArray[Any]

# Each look-up builds a hash table of all items, so lines are looked up in chunks of this size.
_CHUNK_LINES = 1 << 20


@dataclass(frozen=True)
class ColumnCodes:
    """A look-up table from a segment and a value of one column, the item or a level, to the item's code."""

    segments: pa.Array
    values: pa.Array
    pairs: Numbers  # Each is a segment's place times len(values), plus a value's place. They ascend.
    codes: Numbers  # This has the code of each entry of `pairs`.

    @classmethod
    def of(cls, segments: pa.ChunkedArray, values: pa.ChunkedArray, codes: Numbers) -> Self:
        each_segment, each_value = pc.unique(segments), pc.unique(values)
        pairs = _places(segments, each_segment) * len(each_value) + _places(values, each_value)
        pairs, first = np.unique(pairs, return_index=True)
        return cls(each_segment, each_value, pairs, codes[first])

    def look_up(self, segments: pa.ChunkedArray, lists: pa.ChunkedArray) -> tuple[Numbers, Numbers]:
        """Return two arrays that give, for each value in the baskets' lists except NULL, its basket's row and code."""
        places = _places(pc.list_flatten(lists), self.values)
        rows = np.repeat(np.arange(len(lists)), to_numpy(pc.list_value_length(lists)))[places >= 0]
        places = places[places >= 0]
        if len(self.segments) > 1:
            places = np.searchsorted(self.pairs, _places(segments, self.segments)[rows] * len(self.values) + places)
        return rows, self.codes[places]


@dataclass(frozen=True)
class BasketBatch:
    """A batch of whole baskets. Line i is the item `items[i]` in the basket `baskets[i]`, which indexes `weights`."""

    baskets: Numbers
    items: Numbers
    weights: Numbers

    def holds(self, lists: Sequence[Numbers]) -> Numbers:
        """Return for each basket whether it has an item of every list."""
        holds = np.ones(len(self.weights), bool)
        for listed in lists:
            holds &= np.bincount(self.baskets[np.isin(self.items, listed)], minlength=len(holds)) > 0
        return holds

    def distinct(self) -> "BasketBatch":
        """Return the batch with its lines sorted by basket and item, without repeats and without item 0."""
        lines = (self.baskets << 32 | self.items)[self.items > 0]
        lines.sort()
        lines = lines[np.diff(lines, prepend=-1) > 0]
        return BasketBatch(lines >> 32, lines.astype(np.int32), self.weights)


@dataclass(frozen=True)
class Codebook:
    """The codes of all items and ancestors, with which an executor turns its baskets into integers."""

    columns: list[ColumnCodes]  # The item column comes first, and then each level.

    def read(self, batches: Iterable[pa.RecordBatch]) -> Iterator[BasketBatch]:
        """Yield coded baskets from Arrow batches that have a segment, a weight, and a list for each column."""
        waiting, lines = [], 0
        for batch in batches:
            waiting.append(batch)
            lines += len(batch) + len(batch.column(2).values) * len(self.columns)
            if lines >= _CHUNK_LINES:
                yield self._coded(pa.Table.from_batches(waiting))
                waiting, lines = [], 0
        if lines:
            yield self._coded(pa.Table.from_batches(waiting))

    def _coded(self, baskets: pa.Table) -> BasketBatch:
        segments, weights, *all_lists = baskets.columns
        found = [column.look_up(segments, lists) for column, lists in zip(self.columns, all_lists, strict=True)]
        rows, codes = (np.concatenate(parts) for parts in zip(*found, strict=True))
        return BasketBatch(rows, codes, to_numpy(weights))


def _places(values: pa.ChunkedArray, among: pa.Array) -> Numbers:
    """Return the index of each value in `among`, or -1 for a value that is not there."""
    return to_numpy(pc.index_in(values, among.cast(values.type)).fill_null(-1)).astype(np.int64)

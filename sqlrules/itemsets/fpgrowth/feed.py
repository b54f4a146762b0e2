"""Arrow batches as the baskets that a tree takes."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from sqlrules.db.arrow import to_numpy
from sqlrules.itemsets.fpgrowth.compiled import Ints, Longs

Baskets: TypeAlias = tuple[Ints, Ints, Longs]  # offsets, ranks, weights: see Tree.add


class Scattered(Exception):
    """A basket's lines were not side by side."""


def from_lines(batches: Iterable[pa.RecordBatch]) -> Iterator[Baskets]:
    """Batches of (basket, rank), and maybe weight. Raises Scattered, at the latest at the end, if they are not grouped.

    The last basket of a batch may go on in the next, so it is held back and put in front of that.
    """
    held: list[Longs] = []
    codes: list[Longs] = []
    next_check = 1
    for batch in batches:
        columns = [to_numpy(column) for column in batch.columns]
        if held:
            columns = [np.concatenate(parts) for parts in zip(held, columns, strict=True)]
        baskets = columns[0]
        offsets = np.concatenate(([0], np.flatnonzero(baskets[1:] != baskets[:-1]) + 1))
        held = [column[offsets[-1] :] for column in columns]
        codes.append(baskets[offsets[:-1]])
        if len(codes) == next_check:
            _check_distinct(codes)
            next_check *= 8
        yield _baskets(offsets, *columns[1:])
    if held and len(held[0]):
        _check_distinct([*codes, held[0][:1]])
        yield _baskets(np.array([0, len(held[0])]), *held[1:])


def from_lists(batches: Iterable[pa.RecordBatch]) -> Iterator[Baskets]:
    """Batches with the columns `ranks` and `weight`, a row for each basket."""
    for batch in batches:
        lists = batch.column("ranks")
        offsets, ranks = to_numpy(lists.offsets), to_numpy(lists.values)
        yield (offsets.astype(np.int32), ranks.astype(np.int32), to_numpy(batch.column("weight")).astype(np.int64))


def _baskets(offsets: Longs, ranks: Longs, weights: Longs | None = None) -> Baskets:
    # `astype` copies: Numba would compile the kernels a second time for Arrow's read-only arrays.
    each = np.ones(len(offsets) - 1, np.int64) if weights is None else weights[offsets[:-1]].astype(np.int64)
    return offsets.astype(np.int32), ranks.astype(np.int32), each


def _check_distinct(codes: list[Longs]) -> None:
    ordered = np.concatenate(codes)
    ordered.sort()
    if (ordered[1:] == ordered[:-1]).any():
        raise Scattered

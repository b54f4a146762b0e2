"""Turning Arrow batches into the arrays of baskets that `Tree.add` takes."""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlrules.compiled import Ints, Longs
from sqlrules.db.arrow import to_numpy
from sqlrules.itemsets.fpgrowth.spool import Spool

Baskets: TypeAlias = tuple[Ints, Ints, Longs]  # These are the offsets, ranks and weights that `Tree.add` takes.

_REGROUPED_BASKETS = 1 << 14  # A batch of regrouped baskets holds this many.


class Scattered(Exception):
    """The baskets' lines are split into so many runs that DuckDB should sort them first."""


def from_lines(
    batches: Iterable[pa.RecordBatch], most_runs: float, spool: Spool[Baskets] | None = None
) -> Iterator[Baskets]:
    """Yield baskets from batches of lines with the columns basket, rank and perhaps weight.

    Most baskets are one run of adjacent lines. A basket in several runs is put together again, so all batches wait, in
    memory or in `spool`, until the last has been read. Raise Scattered if there are more than `most_runs` runs.
    """
    waiting: list[Baskets] | Spool[Baskets] = [] if spool is None else spool
    their_codes = []
    for batch in batches:
        codes, baskets = _runs(*map(to_numpy, batch.columns))
        their_codes.append(codes)
        waiting.append(baskets)
        if (most_runs := most_runs - len(codes)) < 0:
            raise Scattered
    codes = np.concatenate(their_codes or [np.empty(0, np.int64)])
    codes.sort()
    repeated = codes[1:][codes[1:] == codes[:-1]]
    pieces = []
    while waiting:
        codes, (offsets, ranks, weights) = their_codes.pop(), waiting.pop()
        if len(repeated) and len(runs := np.flatnonzero(_among(codes, repeated))):
            lengths = offsets[runs + 1] - offsets[runs]
            lines = np.repeat(offsets[runs] - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
            pieces.append((np.repeat(codes[runs], lengths), ranks[lines], np.repeat(weights[runs], lengths)))
            weights[runs] = 0
        yield offsets, ranks, weights
    if pieces:
        yield from _regrouped(*map(np.concatenate, zip(*pieces, strict=True)))


def from_lists(batches: Iterable[pa.RecordBatch]) -> Iterator[Baskets]:
    """Yield baskets from batches that have a row for each basket, with the columns `ranks` and `weight`."""
    for batch in batches:
        lists = batch.column("ranks")
        offsets, ranks = np.append(0, np.cumsum(to_numpy(lists.value_lengths()))), to_numpy(lists.flatten())
        yield offsets.astype(np.int32), ranks.astype(np.int32), to_numpy(batch.column("weight")).astype(np.int64)


def _runs(codes: Longs, ranks: Ints, weights: Longs | None = None) -> tuple[Longs, Baskets]:
    """Treat each run of adjacent lines with one basket code as a basket. Return the codes and the baskets."""
    starts = np.flatnonzero(np.concatenate((np.ones(min(1, len(codes)), bool), codes[1:] != codes[:-1])))
    each = np.ones(len(starts), np.int64) if weights is None else weights[starts].astype(np.int64)
    return codes[starts], (np.append(starts, len(codes)).astype(np.int32), ranks.astype(np.int32, copy=False), each)


def _among(codes: Longs, ascending: Longs) -> NDArray[np.bool_]:
    """Return which codes are in the sorted array `ascending`.

    A table of the low bits rules out most codes first, which is far faster than a search for each.
    """
    low_bits = np.zeros(1 << 16, bool)
    low_bits[ascending.astype(np.uint16)] = True
    found = low_bits[codes.astype(np.uint16)]
    maybe = codes[found]
    found[found] = ascending[np.searchsorted(ascending[:-1], maybe)] == maybe
    return found


def _regrouped(codes: Longs, ranks: Ints, weights: Longs) -> Iterator[Baskets]:
    order = np.argsort(codes)
    _, (offsets, ranks, weights) = _runs(codes[order], ranks[order], weights[order])
    for first in range(0, len(weights), _REGROUPED_BASKETS):
        part = offsets[first : first + _REGROUPED_BASKETS + 1]
        yield part - part[0], ranks[part[0] : part[-1]], weights[first : first + _REGROUPED_BASKETS]

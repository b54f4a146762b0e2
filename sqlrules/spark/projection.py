"""Cut out the part of each basket that a shard needs (see itemsets/fpgrowth/shards.py)."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from sqlrules.db.arrow import from_numpy
from sqlrules.spark.codebook import BasketBatch, Numbers

_MASK_BITS = 63


def project(chunk: BasketBatch, shard_of: Numbers) -> Iterator[tuple[int, pa.RecordBatch]]:
    """Yield each shard with the baskets that hold one of its items, cut off after the last such item.

    The baskets have the columns ranks and weight. The chunk's items must be ranks, sorted and distinct. `shard_of`
    gives each rank's shard, or -1 for none.
    """
    shards = shard_of[chunk.items]
    is_last = (np.diff(chunk.baskets, append=-1) != 0) | (np.diff(shards, append=-1) != 0)
    lasts = np.flatnonzero(is_last & (shards >= 0))
    if not len(lasts):
        return
    lasts = lasts[np.argsort(shards[lasts])]
    sizes = np.bincount(chunk.baskets)
    starts = np.cumsum(sizes) - sizes
    ranks = chunk.items.astype(np.min_scalar_type(len(shard_of)))
    for ends in np.split(lasts, np.flatnonzero(np.diff(shards[lasts])) + 1):
        ends.sort()
        baskets = chunk.baskets[ends]
        lengths = ends + 1 - starts[baskets]
        offsets = np.concatenate(([0], np.cumsum(lengths))).astype(np.int32)
        lines = np.repeat(starts[baskets] - offsets[:-1], lengths) + np.arange(offsets[-1])
        yield shards[ends[0]], _merged(offsets, ranks[lines], chunk.weights[baskets])


def _merged(offsets: Numbers, ranks: Numbers, weights: Numbers) -> pa.RecordBatch:
    """Return the baskets as a batch of (ranks, weight), with equal ones merged if their ranks fit a bit mask.

    The shard of a very common item gets most of the baskets, but few different ones, so merging spares much traffic.
    """
    lists = pa.ListArray.from_arrays(from_numpy(offsets), from_numpy(ranks))
    if np.ptp(ranks) < _MASK_BITS:
        masks = np.add.reduceat(1 << (ranks - ranks.min()).astype(np.int64), offsets[:-1])
        _, firsts, kinds = np.unique(masks, return_index=True, return_inverse=True)
        totals = np.zeros(len(firsts), np.int64)
        np.add.at(totals, kinds, weights)
        lists, weights = lists.take(from_numpy(firsts)), totals
    return pa.record_batch({"ranks": lists, "weight": from_numpy(weights)})

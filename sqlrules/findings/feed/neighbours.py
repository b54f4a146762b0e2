"""Each item's nearest neighbours: the consequents among which its rules are chosen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Ints, Longs, Ranks, kernel, prefetch, step
from sqlrules.counting.batch import Batch, IdLists, offsets_of
from sqlrules.db.threads import in_parallel
from sqlrules.findings.feed.sample import BasketSample

NEIGHBOURS = 48

# Nearness is what two items share, over a low power of the neighbour's popularity. At 0, best sellers would crowd
# out an item's own companions; at 1/2, which is the cosine, small shops would lose the best sellers that they need.
_POPULARITY_POWER = 0.25
_SHRINKAGE = 20  # baskets
_ITEMS_AT_ONCE = 1024
_BASKETS_AHEAD = 8  # memory answers so much later than it is asked


class Neighbours(NamedTuple):
    lists: IdLists  # by id, the nearest first. These lists may be empty.
    counts: Longs  # for each entry, the sample's baskets that hold both items


class _Tally(NamedTuple):
    """Of one item's partners, by id."""

    counts: Longs
    shared: Floats  # the same, with each basket weighed by its size
    met: Ranks


class _Nearest(NamedTuple):
    """A row for each item."""

    ids: Ints
    counts: Longs
    nearness: Floats


def size_weights(sample: BasketSample) -> Floats:
    """What each basket counts for: a large one says less about any two of its items. The mean over lines is 1."""
    discounted, lines = 1 / np.sqrt(sample.sizes - 1), sample.weights * sample.sizes.astype(float)
    weights: Floats = discounted * (lines.sum() / (lines * discounted).sum() if len(lines) else 1)
    return weights


def find_neighbours(sample: BasketSample, is_ancestor: NDArray[np.bool_], barred: IdLists, threads: int) -> Neighbours:
    """No ancestor is a neighbour, nor is an item of the list that `barred` has for an id."""
    items, weights = len(is_ancestor), sample.weights * size_weights(sample)
    batch = Batch(sample.baskets, sample.weights, buyers=sample.weights[:0])
    tids = batch.tid_lists(items)
    popularity = np.bincount(sample.baskets.ids, np.repeat(weights, sample.baskets.lengths()), items)
    appeal = ~is_ancestor / (popularity + _SHRINKAGE) ** _POPULARITY_POWER

    def of_items(first: int) -> tuple[Longs, Ints, Longs]:
        shape = min(_ITEMS_AT_ONCE, items - first), NEIGHBOURS
        nearest = _Nearest(np.empty(shape, np.int32), np.empty(shape, np.int64), np.zeros(shape))
        tally = _Tally(np.zeros(items, np.int64), np.zeros(items), np.empty(items + 1, np.uint32))
        _find_nearest(batch, weights, tids, appeal, barred, first, tally, nearest)
        is_found = nearest.nearness > 0
        return is_found.sum(axis=1), nearest.ids[is_found], nearest.counts[is_found]

    parts = in_parallel(of_items, range(0, items, _ITEMS_AT_ONCE), threads)
    lengths, ids, counts = map(np.concatenate, zip(*parts, strict=True))
    return Neighbours(IdLists(offsets_of(lengths), ids), counts)


@kernel
def _find_nearest(
    batch: Batch,
    weights: Floats,
    tids: IdLists,
    appeal: Floats,
    barred: IdLists,
    first: int,
    tally: _Tally,
    nearest: _Nearest,
) -> None:
    offsets, lines = batch.baskets.offsets, batch.baskets.ids.view(np.uint32)
    for row in range(len(nearest.ids)):
        item, partners = first + row, 0
        for line in range(tids.offsets[item], tids.offsets[item + 1]):
            basket, soon = tids.ids[line], tids.ids[min(line + _BASKETS_AHEAD, len(tids.ids) - 1)]
            prefetch(lines, offsets[soon])
            prefetch(batch.weights, soon)
            prefetch(weights, soon)
            count, weight = batch.weights[basket], weights[basket]
            for partner in lines[offsets[basket] : offsets[basket + 1]]:
                tally.met[partners] = partner
                partners += tally.counts[partner] == 0
                tally.counts[partner] += count
                tally.shared[partner] += weight
        tally.shared[item] = 0
        for partner in barred.ids[barred.offsets[item] : barred.offsets[item + 1]]:
            tally.shared[partner] = 0
        for partner in tally.met[:partners]:
            nearness = tally.shared[partner] * appeal[partner]
            if nearness > nearest.nearness[row, NEIGHBOURS - 1]:
                _insert(nearest.ids[row], nearest.nearness[row], partner, nearness)
        for place in range(NEIGHBOURS):
            if nearest.nearness[row, place] > 0:
                nearest.counts[row, place] = tally.counts[nearest.ids[row, place]]
        for partner in tally.met[:partners]:
            tally.counts[partner], tally.shared[partner] = 0, 0


@step
def _insert(ids: Ints, descending: Floats, item: int, value: float) -> None:
    place = NEIGHBOURS - 1
    while place and descending[place - 1] < value:
        ids[place], descending[place] = ids[place - 1], descending[place - 1]
        place -= 1
    ids[place], descending[place] = item, value

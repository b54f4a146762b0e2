"""Each item's nearest neighbours: the consequents among which its rules are chosen."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Ints, Longs, Ranks, kernel, prefetch, step
from sqlrules.counting.batch import Batch, IdLists, offsets_of
from sqlrules.db.threads import in_parallel

NEIGHBOURS = 64
_NEIGHBOURS_BY_ONE_BASKET = 32  # Past this place in the list, a neighbour must share more than one basket.

# Nearness is what two items share, over a low power of the neighbour's popularity. At 0, best sellers would crowd
# out an item's own companions; at 1/2, which is the cosine, small shops would lose the best sellers that they need.
_POPULARITY_POWER = 0.25
_SHRINKAGE = 20  # This many baskets are added to each item's popularity.
_ITEMS_AT_ONCE = 1024
_BASKETS_AHEAD = 8  # A basket is prefetched this many baskets before it is read.


class Neighbours(NamedTuple):
    """Each item's nearest neighbours, and the number of baskets that it shares with each."""

    lists: IdLists  # Each id has a list, nearest first, which may be empty.
    counts: Longs  # Each entry of the lists has the number of baskets that hold both items.


class _Tally(NamedTuple):
    """The baskets that one item shares with each other id, and the list of the ids that it has met."""

    counts: Longs
    shared: Floats  # This sums the shared baskets' weights, which are lower for large baskets.
    met: Ranks


class _Nearest(NamedTuple):
    """The nearest neighbours found so far, with a row for each item and the nearest first."""

    ids: Ints
    counts: Longs
    nearness: Floats


class Eligibility(NamedTuple):
    """The limits on which items may be neighbours, by id."""

    is_ancestor: NDArray[np.bool_]  # An ancestor is no item's neighbour.
    barred: IdLists  # Each id has a list of the ids that may not be its neighbours.


def find_neighbours(
    baskets: IdLists, counts: Longs, weights: Floats, eligibility: Eligibility, threads: int
) -> Neighbours:
    """Find each item's nearest neighbours.

    Each basket stands for `counts` baskets. Its weight, which also allows for its size, decides what is near.
    """
    items, batch = len(eligibility.is_ancestor), Batch(baskets, counts, buyers=counts[:0])
    tids = batch.tid_lists(items)
    popularity = np.bincount(baskets.ids, np.repeat(weights, baskets.lengths()), items)
    appeal = ~eligibility.is_ancestor / (popularity + _SHRINKAGE) ** _POPULARITY_POWER

    def of_items(first: int) -> tuple[Longs, Ints, Longs]:
        shape = min(_ITEMS_AT_ONCE, items - first), NEIGHBOURS
        nearest = _Nearest(np.empty(shape, np.int32), np.empty(shape, np.int64), np.zeros(shape))
        tally = _Tally(np.zeros(items, np.int64), np.zeros(items), np.empty(items + 1, np.uint32))
        _find_nearest(batch, weights, tids, appeal, eligibility.barred, first, tally, nearest)
        is_found = nearest.nearness > 0
        is_found[:, _NEIGHBOURS_BY_ONE_BASKET:] &= nearest.counts[:, _NEIGHBOURS_BY_ONE_BASKET:] > 1
        return is_found.sum(axis=1), nearest.ids[is_found], nearest.counts[is_found]

    parts = in_parallel(of_items, range(0, items, _ITEMS_AT_ONCE), threads)
    lengths, ids, shared = map(np.concatenate, zip(*parts, strict=True))
    return Neighbours(IdLists(offsets_of(lengths), ids), shared)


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
    """Fill the rows of `nearest` for the items from `first` on, by tallying the baskets that hold each."""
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
    """Insert an item into a list that is sorted by descending value, and drop the last entry."""
    place = NEIGHBOURS - 1
    while place and descending[place - 1] < value:
        ids[place], descending[place] = ids[place - 1], descending[place - 1]
        place -= 1
    ids[place], descending[place] = item, value

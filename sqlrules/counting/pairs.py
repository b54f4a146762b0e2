"""Every pair of items that occurs. Each item's baskets are walked in turn, so memory follows the pairs kept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Ints, Longs, kernel, prefetch
from sqlrules.counting import giants
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import Columns, IntegerBaskets
from sqlrules.db.threads import in_parallel

_PAIRS_AT_ONCE = 1 << 16
_SHARES_PER_THREAD = 8
_MOST_GIANT_PAIRS_WALKED = 500_000_000
_MOST_GIANT_PAIRS_KEPT = 4_000_000
_BASKETS_AHEAD = 8  # Baskets are prefetched this far ahead, because memory is slow to answer.


class Pairs(NamedTuple):
    items: Ints
    partners: Ints
    counts: Longs


def count_pairs(baskets: IntegerBaskets, ids: Longs, least: int) -> Pairs:
    """Count the pairs among `ids` that reach `least`. A partner stands earlier in `ids`, so put the commonest first."""
    least_in_batch = least if baskets.hold_in_memory() else 1
    count = partial(_pairs_in_batch, ids, len(baskets.segment_of), least_in_batch, baskets.threads)
    return Pairs(*baskets.sum(count, keys=2, least=least))


def refuse_giant_baskets(baskets: IntegerBaskets, ids: Longs, least: int) -> None:
    """Stop before the work if giant baskets would take many seconds to walk, or would fill the memory with pairs."""
    is_wanted = np.isin(np.arange(len(baskets.segment_of)), ids)
    sizes, wanted_sizes, weights, many = baskets.sum(partial(_count_by_size, is_wanted, least), keys=3)
    is_giant = sizes > giants.largest_ordinary_size(sizes.tolist(), many.tolist())
    walked = (many * wanted_sizes.astype(float) ** 2 / 2)[is_giant].sum()
    # The pairs that reach `least` through giants alone are about those of the giant in that place, by size.
    largest_first = np.sort(np.repeat(wanted_sizes[is_giant], (many * weights)[is_giant]))[::-1]
    kept = (largest_first[least - 1 : least].astype(float) ** 2 / 2).sum()
    if walked > _MOST_GIANT_PAIRS_WALKED or kept > _MOST_GIANT_PAIRS_KEPT:
        way_out = giants.way_to_leave_out(sizes.tolist(), many.tolist())
        raise giants.GiantBaskets(f"There are too many pairs of items to count. {way_out}")


def _count_by_size(is_wanted: NDArray[np.bool_], least: int, batch: Batch) -> Iterator[Columns]:
    """Yield rows of (size, how many of its items are wanted, weight up to `least`, number of such baskets)."""
    sizes, wanted = batch.baskets.lengths(), batch.baskets.count_members(is_wanted)
    shape = sizes.max(initial=0) + 1, wanted.max(initial=0) + 1, least + 1
    keys = np.ravel_multi_index((sizes, wanted, np.minimum(batch.weights, least)), shape)
    distinct, many = np.unique(keys, return_counts=True)
    yield *np.unravel_index(distinct, shape), many


def _pairs_in_batch(ids: Longs, all_items: int, least: int, threads: int, batch: Batch) -> Iterator[Pairs]:
    tids = batch.tid_lists(all_items)
    in_order = batch._replace(baskets=tids.transposed(ids, batch.baskets.offsets))

    def pairs_of(share: Longs) -> list[Pairs]:
        tally, met, room = np.zeros(all_items, np.int64), np.empty(all_items + 1, np.int32), _PAIRS_AT_ONCE + all_items
        found, parts = Pairs(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int64)), []
        while len(share):
            done, rows = _count_partners(in_order, tids, share, least, tally, met, found)
            parts.append(Pairs(found.items[:rows].copy(), found.partners[:rows].copy(), found.counts[:rows].copy()))
            share = share[done:]
        return parts

    lines_before = np.cumsum(tids.lengths()[ids])
    bounds = np.searchsorted(lines_before, np.linspace(0, len(tids.ids), threads * _SHARES_PER_THREAD))
    for parts in in_parallel(pairs_of, np.split(ids, bounds), threads):
        yield from parts


@kernel
def _count_partners(
    batch: Batch, tids: IdLists, ids: Longs, least: int, tally: Longs, met: Ints, found: Pairs
) -> tuple[int, int]:
    """Count each item's partners until `found` is full. Return how many items are done, and how many rows they made."""
    offsets, lines, last = batch.baskets.offsets, batch.baskets.ids, len(tids.ids) - 1
    done = rows = 0
    while done < len(ids) and rows < _PAIRS_AT_ONCE:
        item, partners = ids[done], 0
        for place in range(tids.offsets[item], tids.offsets[item + 1]):
            later = tids.ids[min(place + 2 * _BASKETS_AHEAD, last)]
            prefetch(offsets, later)
            prefetch(batch.weights, later)
            prefetch(lines, offsets[tids.ids[min(place + _BASKETS_AHEAD, last)]])
            line, weight = offsets[tids.ids[place]], batch.weights[tids.ids[place]]
            while lines[line] != item:
                met[partners] = lines[line]
                partners += tally[lines[line]] == 0
                tally[lines[line]] += weight
                line += 1
        for partner in met[:partners]:
            found.items[rows], found.partners[rows], found.counts[rows] = item, partner, tally[partner]
            rows += tally[partner] >= least
            tally[partner] = 0
        done += 1
    return done, rows

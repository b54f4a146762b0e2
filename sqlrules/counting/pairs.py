"""Every pair of items that occurs. Each item's baskets are walked in turn, so memory follows the pairs kept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, kernel, prefetch
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import IntegerBaskets
from sqlrules.db.threads import in_parallel

_PAIRS_AT_ONCE = 1 << 16
_SHARES_PER_THREAD = 8
_BASKETS_AHEAD = 8  # memory answers so much later than it is asked


class Pairs(NamedTuple):
    items: Ints
    partners: Ints
    counts: Longs


def count_pairs(baskets: IntegerBaskets, ids: Longs, least: int) -> Pairs:
    """The pairs among some items that reach a count. A partner stands earlier in `ids`, so put the commonest first."""
    least_in_batch = least if baskets.is_one_batch else 1
    task = partial(_pairs_in_batch, ids, len(baskets.segment_of), least_in_batch, baskets.threads)
    return Pairs(*baskets.sum(task, keys=2, least=least))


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
    """Go through the items until `found` is full. Gives how many are done, and the rows that they made."""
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

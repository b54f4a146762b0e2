"""Every pair of items that occurs. Each item's baskets are walked in turn, so memory follows the pairs kept."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, kernel
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import IntegerBaskets

_PAIRS_AT_ONCE = 1 << 22


class Pairs(NamedTuple):
    items: Ints
    partners: Ints
    counts: Longs

    def where(self, chosen: np.ndarray) -> "Pairs":
        return Pairs(self.items[chosen], self.partners[chosen], self.counts[chosen])


def count_pairs(baskets: IntegerBaskets, ids: Longs, least: int) -> Pairs:
    """The pairs among some items that reach a count. A partner stands later in `ids` than its item."""
    task = partial(_pairs_in_batch, ids, len(baskets.segment_of), least if baskets.is_one_batch else 1)
    return Pairs(*baskets.sum(task, keys=2, least=least))


def _pairs_in_batch(ids: Longs, all_items: int, least: int, batch: Batch) -> Iterator[Pairs]:
    places = np.full(all_items, -1, np.int32)
    places[ids] = np.arange(len(ids))
    tids, room = batch.tid_lists(all_items), _PAIRS_AT_ONCE + all_items
    tally, met = np.zeros(all_items, np.int64), np.empty(all_items + 1, np.int32)
    while len(ids):
        found = Pairs(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.int64))
        done, rows = _count_partners(batch, tids, ids, places, least, tally, met, found)
        yield Pairs(found.items[:rows], found.partners[:rows], found.counts[:rows])
        ids = ids[done:]


@kernel
def _count_partners(
    batch: Batch, tids: IdLists, ids: Longs, places: Ints, least: int, tally: Longs, met: Ints, found: Pairs
) -> tuple[int, int]:
    """Go through the items until `found` is full. Gives how many are done, and the rows that they made."""
    done = rows = 0
    while done < len(ids) and rows < _PAIRS_AT_ONCE:
        item, partners = ids[done], 0
        for basket in tids.ids[tids.offsets[item] : tids.offsets[item + 1]]:
            for partner in batch.baskets.ids[batch.baskets.offsets[basket] : batch.baskets.offsets[basket + 1]]:
                met[partners] = partner
                partners += tally[partner] == 0
                tally[partner] += batch.weights[basket]
        for partner in met[:partners]:
            if tally[partner] >= least and places[partner] > places[item]:
                found.items[rows], found.partners[rows], found.counts[rows] = item, partner, tally[partner]
                rows += 1
            tally[partner] = 0
        done += 1
    return done, rows

"""Counting given itemsets in each group of a batch's baskets, such as each size or each buyer.

Itemsets that have the same rarest item are counted together, on bitmaps of just that item's baskets.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, bit_count, kernel, step
from sqlrules.counting.batch import Batch, IdLists

_ROWS_AT_ONCE = 1 << 21
# A basket with more items than this is sorted, so that a few items can be looked up in it without walking it all.
_LONG_BASKET = 1_000
_STEPS_PER_LOOKUP = 16


class _Grouped(NamedTuple):
    """A batch whose tid lists ascend by group, and by weight within a group."""

    baskets: IdLists
    tids: IdLists
    groups: Longs
    weights: Longs


class _Bitmaps(NamedTuple):
    starts: Longs  # Each id has the start of its bitmap in `words`, or -1 if it has none now.
    words: Longs


class _Counts(NamedTuple):
    itemsets: Ints
    groups: Longs
    counts: Longs


def count_by_group(batch: Batch, groups: Longs, itemsets: IdLists) -> Iterator[tuple[Ints, Longs, Longs]]:
    """Yield rows of (itemset, group, count), without zeros. One itemset's rows come together, ascending by group."""
    for basket in np.flatnonzero(batch.baskets.lengths() > _LONG_BASKET).tolist():
        batch.baskets.at(basket).sort()
    items = max(batch.baskets.ids.max(initial=0), itemsets.ids.max(initial=0)) + 1
    tids = batch.tid_lists(items, np.lexsort((batch.weights, groups)))
    grouped, supports = _Grouped(batch.baskets, tids, groups, batch.weights), tids.lengths()
    rarest = np.minimum.reduceat((supports * items + np.arange(items))[itemsets.ids], itemsets.offsets[:-1]) % items
    order = np.argsort(rarest)
    # An item with a bitmap has at least as many lines as the bitmap has bits.
    bitmaps = _Bitmaps(np.full(items, -1), np.empty(len(batch.baskets.ids) // 64 + items, np.int64))
    room = _ROWS_AT_ONCE + supports.max()
    while len(order):
        found = _Counts(np.empty(room, np.int32), np.empty(room, np.int64), np.empty(room, np.int64))
        done, rows = _count(grouped, itemsets, order, rarest, bitmaps, found)
        yield found.itemsets[:rows], found.groups[:rows], found.counts[:rows]
        order = order[done:]


@kernel
def _count(
    grouped: _Grouped, itemsets: IdLists, order: Longs, rarest: Longs, bitmaps: _Bitmaps, found: _Counts
) -> tuple[int, int]:
    """Count the itemsets of `order` until `found` is full. Return how many are done, and how many rows they made."""
    done = rows = 0
    while done < len(order) and rows < _ROWS_AT_ONCE:
        item, start, stop = rarest[order[done]], done, done
        while stop < len(order) and rarest[order[stop]] == item:
            stop += 1
        tids = grouped.tids.ids[grouped.tids.offsets[item] : grouped.tids.offsets[item + 1]]
        _draw_bitmaps(grouped.baskets, tids, itemsets, order[start:stop], bitmaps)
        while done < stop and rows < _ROWS_AT_ONCE:
            rows = _count_one(grouped, tids, itemsets, order[done], bitmaps, found, rows)
            done += 1
        for itemset in order[start:stop]:
            for place in range(itemsets.offsets[itemset], itemsets.offsets[itemset + 1]):
                bitmaps.starts[itemsets.ids[place]] = -1
    return done, rows


@step
def _draw_bitmaps(baskets: IdLists, tids: Ints, itemsets: IdLists, chosen: Longs, bitmaps: _Bitmaps) -> None:
    """Give each item of the chosen itemsets a bitmap, with a bit set for each of the baskets `tids` that holds it."""
    used = 0
    for itemset in chosen:
        for place in range(itemsets.offsets[itemset], itemsets.offsets[itemset + 1]):
            if bitmaps.starts[itemsets.ids[place]] < 0:
                bitmaps.starts[itemsets.ids[place]] = used
                used += (len(tids) + 63) // 64
    for word in range(used):
        bitmaps.words[word] = 0
    for bit in range(len(tids)):
        held = baskets.ids[baskets.offsets[tids[bit]] : baskets.offsets[tids[bit] + 1]]
        if len(held) > max(_LONG_BASKET, _STEPS_PER_LOOKUP * len(chosen)):
            for itemset in chosen:
                for item in itemsets.ids[itemsets.offsets[itemset] : itemsets.offsets[itemset + 1]]:
                    if held[min(np.searchsorted(held, item), len(held) - 1)] == item:
                        bitmaps.words[bitmaps.starts[item] + (bit >> 6)] |= 1 << (bit & 63)
        else:
            for item in held:
                if bitmaps.starts[item] >= 0:
                    bitmaps.words[bitmaps.starts[item] + (bit >> 6)] |= 1 << (bit & 63)


@step
def _count_one(
    grouped: _Grouped, tids: Ints, itemsets: IdLists, itemset: int, bitmaps: _Bitmaps, found: _Counts, rows: int
) -> int:
    """Append one itemset's count in each group to `found`, and return the new number of rows."""
    groups, weights = grouped.groups, grouped.weights
    for word in range((len(tids) + 63) // 64):
        bits = -1
        for place in range(itemsets.offsets[itemset], itemsets.offsets[itemset + 1]):
            bits &= bitmaps.words[bitmaps.starts[itemsets.ids[place]] + word]
        last = tids[min(64 * word + 63, len(tids) - 1)]
        while bits:
            basket = tids[64 * word + bit_count((bits & -bits) - 1)]
            rest_is_alike = groups[basket] == groups[last] and weights[basket] == weights[last]
            if rows == 0 or found.itemsets[rows - 1] != itemset or found.groups[rows - 1] != groups[basket]:
                found.itemsets[rows], found.groups[rows], found.counts[rows] = itemset, groups[basket], 0
                rows += 1
            found.counts[rows - 1] += weights[basket] * (bit_count(bits) if rest_is_alike else 1)
            bits = 0 if rest_is_alike else bits & (bits - 1)
    return rows

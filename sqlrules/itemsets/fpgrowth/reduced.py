"""The tree of one shard, for baskets whose whole tree would not fit in memory.

A first pass counts pairs in a hash table of fixed size (Park, Chen and Yu, 1995). The second gives each item its own
path for each of its baskets, with only the commoner items whose pair may be frequent. Those paths are short, and most
are alike. Only a path's last place has a count, so to the search it is a pattern base like any other.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Longs, Ranks, kernel, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.shards import Shard
from sqlrules.itemsets.fpgrowth.tree import SCATTER, SortedBaskets, Tree

_PATH_SLOTS = 1 << 20


class PairCounts(NamedTuple):
    """Hashed counts of a shard's pairs. Pairs that share a bucket add up, so a count is never too low."""

    buckets: Longs
    first: int
    last: int


def count_pairs(batches: Iterable[SortedBaskets], shard: Shard, most_buckets: int) -> PairCounts:
    """Count the pairs whose rarer item is in a shard, in a hash table of at most `most_buckets` buckets."""
    size = min(most_buckets, (shard.last + 1) ** 2 - shard.first**2)
    pairs = PairCounts(np.zeros(1 << (size.bit_length() - 1), np.int64), shard.first, shard.last)
    for baskets in batches:
        _count_pairs(baskets, pairs)
    return pairs


def fill_tree(tree: Tree, batches: Iterable[SortedBaskets], pairs: PairCounts, min_counts: Longs) -> Iterator[int]:
    """Add the shard's reduced paths to a tree.

    Whenever the tree has grown, yield how many batches have been begun, so that the caller can abandon a tree that is
    too large.
    """
    slots = np.zeros(_PATH_SLOTS, np.int64)
    for begun, baskets in enumerate(batches, 1):
        done = 0
        while done < len(baskets.weights):
            done, tree.size = _add_paths(baskets, done, pairs, min_counts, tree.items, tree.counts, tree.size, slots)
            yield begun
            if done < len(baskets.weights):
                tree.resize(2 * len(tree.items) + 2)


@kernel
def _count_pairs(baskets: SortedBaskets, pairs: PairCounts) -> None:
    ranks = baskets.ranks
    for basket in range(len(baskets.weights)):
        start = unsigned(baskets.starts[basket])
        for line in range(start, unsigned(baskets.ends[basket])):
            if pairs.first <= ranks[line] <= pairs.last:
                for earlier in range(start, line):
                    pairs.buckets[_bucket(pairs, ranks[line], ranks[earlier])] += baskets.weights[basket]


@kernel
def _add_paths(
    baskets: SortedBaskets, done: int, pairs: PairCounts, min_counts: Longs,
    items: Ranks, counts: Longs, size: int, slots: Longs,
) -> tuple[int, int]:  # fmt: skip
    """Add the baskets' paths until the tree is full. Return how many baskets are done, and the tree's new size."""
    ranks = baskets.ranks
    for basket in range(done, len(baskets.weights)):
        start, stop = signed(baskets.starts[basket]), signed(baskets.ends[basket])
        if size + (stop - start) * (stop - start + 3) // 2 >= len(items):
            return basket, size
        for line in range(start, stop if baskets.weights[basket] else start):
            item = ranks[unsigned(line)]
            if not pairs.first <= item <= pairs.last:
                continue
            items[size], end = 0, size + 1  # The path is written at the end, and stays there only if it is new.
            for earlier in range(unsigned(start), unsigned(line)):
                items[unsigned(end)] = ranks[earlier]
                end += pairs.buckets[_bucket(pairs, item, ranks[earlier])] >= min_counts[item]
            items[end] = item
            node = _equal_path(items, size, end, slots)
            if node == end:
                counts[size : end + 1] = 0
                size = end + 1
            counts[node] += baskets.weights[basket]
    return len(baskets.weights), size


@step
def _bucket(pairs: PairCounts, item: int, partner: int) -> int:
    return unsigned((signed(item) * (signed(item) - 1) // 2 + signed(partner)) & (len(pairs.buckets) - 1))


@step
def _equal_path(items: Ranks, start: int, end: int, slots: Longs) -> int:
    """Return the end of an earlier path that equals items[start:end + 1], or `end` if none is found.

    A hash slot remembers only its latest path, so an equal one may be missed.
    """
    code = signed(0)
    for place in range(unsigned(start + 1), unsigned(end + 1)):
        code = (code + signed(items[place])) * SCATTER
    slot = unsigned(code >> 32 & (len(slots) - 1))
    earlier, back = slots[slot], 0
    if earlier >= end - start:
        while back <= end - start and items[unsigned(earlier - back)] == items[unsigned(end - back)]:
            back += 1
    if back <= end - start:
        slots[slot] = end
    return signed(slots[slot])

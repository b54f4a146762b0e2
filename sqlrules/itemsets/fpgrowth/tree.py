"""The FP-tree: a prefix tree of baskets with a count in each node, and its header table.

The tree has no pointers. Each path is written out in full, from the root down, with a 0 between
paths; the part that it shares with an earlier path has counts of 0. So a node is a place with a
count, its ancestors stand just before it, and its first child just after it. Only the other children
need a slot in a hash table, and only while the tree is being built:

    items   0 A B 0 B C D 0 A C D E 0     the baskets AB, BCD and ACDE
    counts  0 2 1 0 1 1 1 0 0 1 1 1 0
"""

import threading
from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, Ranks, kernel, signed, step

SCATTER = 0x2545F4914F6CDD1D  # Multiplying by this odd number mixes the bits of a hash well.


class SortedBaskets(NamedTuple):
    """A batch of baskets, in which basket i has the distinct, ascending ranks[starts[i]:ends[i]]."""

    starts: Ints
    ends: Ints
    ranks: Ranks
    weights: Longs


class Nodes(NamedTuple):
    """The arrays of a tree, laid out as the top of this module shows."""

    items: Ranks
    counts: Longs
    links: Ranks  # The links are the nodes' places, grouped by item.


class LinkedTree(NamedTuple):
    """A tree and its header table: item i has the nodes links[starts[i]:starts[i + 1]], and the count totals[i]."""

    nodes: Nodes
    starts: Longs
    totals: Longs


class Tree:
    """An FP-tree under construction, which keeps what is needed to mine the ranks from `first` to `last`.

    Each batch of baskets is merged on its own, where it fits the processor's cache, and hung under the
    common root. Several threads may add at once. Conditional trees merge what the batches share.
    """

    def __init__(self, first: int, last: int, expected_nodes: int = 0) -> None:
        self.first, self.last = first, last
        self.size = 0
        self.items, self.counts = np.empty(expected_nodes, np.uint32), np.empty(expected_nodes, np.int64)
        self._growing = threading.Lock()

    def add(self, offsets: Ints, ranks: Ints, weights: Longs) -> None:
        """Add a batch of baskets.

        Basket i weighs weights[i] and holds ranks[offsets[i]:offsets[i + 1]], in any order and perhaps with repeats.
        """
        baskets, lines = sorted_baskets(offsets, ranks, weights, self.last), int(offsets[-1])
        items, counts = np.empty(lines + len(weights) + 2, np.uint32), np.empty(lines + len(weights) + 2, np.int64)
        slots = np.zeros(2 << len(weights).bit_length(), np.int64)
        added = add_baskets(items, counts, slots, baskets, self.first)
        with self._growing:
            start, self.size = self.size, self.size + added
            if self.size > len(self.items):
                self.resize(self.size * 5 // 4)
            self.items[start : self.size], self.counts[start : self.size] = items[:added], counts[:added]

    def must_split(self, most_nodes: int) -> bool:
        """Return whether the tree has outgrown `most_nodes`, and has several items to divide between smaller trees."""
        return self.size > most_nodes and self.first < self.last

    def link(self) -> LinkedTree:
        """Build the header table, and return the tree in the form that the kernels search."""
        nodes = Nodes(self.items, self.counts, np.empty(self.size, np.uint32))
        tree = LinkedTree(nodes, *np.zeros((2, self.last + 3), np.int64))
        link_nodes(tree, self.first)
        return tree

    def release(self) -> None:
        """Give back the memory now, rather than when the last reference goes."""
        self.resize(0)

    def resize(self, nodes: int) -> None:
        self.items.resize(nodes, refcheck=False)
        self.counts.resize(nodes, refcheck=False)


def sorted_baskets(offsets: Ints, ranks: Ints, weights: Longs, last: int) -> SortedBaskets:
    """Sort each basket's ranks, and drop repeats, zeros and the ranks after `last`."""
    lines = int(offsets[-1])
    paths, ends = np.empty(lines, np.uint32), offsets[:-1].copy()
    sort_baskets(offsets, ranks, np.zeros(last + 3, np.uint32), np.empty(lines, np.uint32), paths, ends)
    return SortedBaskets(offsets[:-1], ends, paths, weights)


@step
def start_tree(items: Ranks, counts: Longs, root: int) -> None:
    items[root] = items[root + 1] = counts[root] = 0


@step
def add_path(
    items: Ranks, counts: Longs, root: int, end: int, slots: Longs, mask: int,
    path: Ranks, start: int, stop: int, weight: int,
) -> int:  # fmt: skip
    """Add path[start:stop] to the tree whose last 0 stands at `end`, and return where that now stands."""
    node, shared = root, start
    while shared < stop:
        item, child = path[shared], node + 1
        if items[child] != item:
            slot = ((node * 0x9E3779B1 + item) * SCATTER >> 32) & mask
            while slots[slot] and (slots[slot] >> 32 != node or items[slots[slot] & 0xFFFFFFFF] != item):
                slot = (slot + 1) & mask
            if not slots[slot]:
                slots[slot] = node << 32 | (end + 1 + shared - start)
                break
            child = slots[slot] & 0xFFFFFFFF
        counts[child] += weight
        node, shared = child, shared + 1
    if shared == stop:
        return end
    for place in range(start, stop):
        end += 1
        items[end], counts[end] = path[place], weight * (place >= shared)
    items[end + 1] = counts[end + 1] = 0
    return end + 1


@kernel
def sort_baskets(offsets: Ints, ranks: Ints, cursors: Ranks, baskets_by_rank: Ranks, paths: Ranks, ends: Ints) -> None:
    """Put each basket's distinct ranks, ascending, at paths[offsets[i]:ends[i]].

    A counting sort of all lines by rank, and then by basket, costs the same for baskets of any length.
    """
    beyond = len(cursors) - 2  # This one value stands for all ranks after the tree's last.
    for line in range(offsets[0], offsets[-1]):
        cursors[min(ranks[line], beyond) + 1] += 1
    for rank in range(1, len(cursors)):
        cursors[rank] += cursors[rank - 1]
    for basket in range(len(ends)):
        for line in range(offsets[basket], offsets[basket + 1]):
            rank = min(ranks[line], beyond)
            baskets_by_rank[cursors[rank]] = basket
            cursors[rank] += 1
    for rank in range(1, beyond):
        previous = -1
        for place in range(cursors[rank - 1], cursors[rank]):
            basket = baskets_by_rank[place]
            if basket != previous:
                paths[ends[basket]] = rank
                ends[basket] += 1
            previous = basket


@kernel
def add_baskets(items: Ranks, counts: Longs, slots: Longs, baskets: SortedBaskets, first: int) -> int:
    """Build a tree of the baskets that hold a rank of `first` or more, and return where it ends."""
    starts, ends, paths, weights = baskets
    root = end = signed(0)
    start_tree(items, counts, root)
    for basket in range(len(weights)):
        start, stop = signed(starts[basket]), signed(ends[basket])
        if weights[basket] and start < stop and paths[stop - 1] >= first:
            end = add_path(items, counts, root, end, slots, len(slots) - 1, paths, start, stop, weights[basket])
    return int(end)


@kernel
def link_nodes(tree: LinkedTree, first: int) -> None:
    """Fill in a tree's header table: each item's total count and, from rank `first` on, its nodes."""
    (items, counts, links), starts, totals = tree
    # Places that are no node, or not one of this tree's items, are all linked to the first slot, unread.
    for node in range(len(links)):
        item = items[node]
        starts[item + 2] += (counts[node] > 0) & (item >= first)
        totals[item] += counts[node]
    starts[0] = 1
    for item in range(1, len(starts)):
        starts[item] += starts[item - 1]
    for node in range(len(links)):
        item = items[node]
        linked = (counts[node] > 0) & (item >= first)
        links[starts[item + 1] * linked] = node
        starts[item + 1] += linked

"""The FP-tree: a prefix tree of baskets in one flat array, and its header table.

A node's first child is the next node in the array whenever the two were added together, which is
nearly always. Only the other children, the branches, need a slot in the hash table.
"""

from dataclasses import dataclass

import numpy as np

from sqlrules.itemsets.fpgrowth.compiled import Ints, Longs, Records, kernel, step

NODE = np.dtype([("item", np.int32), ("parent", np.int32), ("count", np.int64)])
BYTES_PER_NODE = 24  # the node, its link in the header table, and its share of the slots

_SHORT_BASKET = 48


@dataclass(frozen=True)
class Header:
    """Item i has the nodes links[starts[i]:starts[i + 1]], whose counts add up to totals[i]."""

    links: Ints
    starts: Longs
    totals: Longs


class Tree:
    """Takes the part of each basket that matters to the items from `first` to `last`."""

    def __init__(self, first: int, last: int, expected_nodes: int = 0) -> None:
        self.first, self.last = first, last
        self.size = 1
        self.nodes = np.empty(expected_nodes + 2, NODE)
        self.nodes[0] = (0, -1, 0)
        self._slots = np.zeros(2, np.int32)
        self._branches = 0

    def add(self, offsets: Ints, ranks: Ints, weights: Longs) -> None:
        """Add baskets: ranks[offsets[i]:offsets[i + 1]], in any order and with repeats, weighs weights[i]."""
        needed = self.size + int(offsets[-1] - offsets[0]) + 1
        if needed > len(self.nodes):
            self.nodes.resize(needed * 3 // 2, refcheck=False)
        if (needed := 2 * (self._branches + len(weights))) > len(self._slots):
            self._slots = np.zeros(1 << (needed * 3 // 2).bit_length(), np.int32)
            _rehash(self.nodes, self.size, self._slots)
        self.size, branches = _add_baskets(
            self.nodes, self.size, self._slots, offsets, ranks, weights, self.first, self.last
        )
        self._branches += branches

    def finish(self) -> Header:
        """Build the header table. No basket may be added afterwards."""
        del self._slots
        header = Header(
            np.empty(self.size, np.int32), np.zeros(self.last + 3, np.int64), np.zeros(self.last + 1, np.int64)
        )
        _link(self.nodes, self.size, self.first, header.links, header.starts, header.totals)
        return header


@step
def _slot(parent: int, item: int, mask: int) -> int:
    return ((parent * 0x9E3779B1 + item) * 0x2545F4914F6CDD1D >> 32) & mask


@step
def add_path(nodes: Records, size: int, root: int, slots: Ints, mask: int, path: Ints, length: int, weight: int) -> int:
    """Add path[:length] below `root`, and return the number of nodes in use."""
    node, done = root, 0
    while done < length and node + 1 < size:
        item, child = path[done], node + 1
        if nodes[child]["parent"] != node or nodes[child]["item"] != item:
            slot = _slot(node, item, mask)
            child = slots[slot]
            while child and (nodes[child]["parent"] != node or nodes[child]["item"] != item):
                slot = (slot + 1) & mask
                child = slots[slot]
            if not child:
                slots[slot] = size
                break
        nodes[child]["count"] += weight
        node, done = child, done + 1
    for place in range(done, length):
        nodes[size]["item"], nodes[size]["parent"], nodes[size]["count"] = path[place], node, weight
        node, size = size, size + 1
    return size


@step
def _sort_distinct(ranks: Ints, start: int, stop: int, last: int, path: Ints, seen: Ints) -> int:
    """Put a basket's distinct ranks up to `last` into `path`, ascending, and return how many there are."""
    length = 0
    for place in range(start, stop):
        rank = ranks[place]
        if rank <= last and seen[rank] != start + 1:
            seen[rank] = start + 1
            path[length] = rank
            length += 1
    if length * length > 4 * last and length > _SHORT_BASKET:
        length = 0
        for rank in range(1, last + 1):
            path[length] = rank
            length += seen[rank] == start + 1
        return length
    for place in range(1, length):
        rank = path[place]
        while place and path[place - 1] > rank:
            path[place] = path[place - 1]
            place -= 1
        path[place] = rank
    return length


@kernel
def _add_baskets(
    nodes: Records, size: int, slots: Ints, offsets: Ints, ranks: Ints, weights: Longs, first: int, last: int
) -> tuple[int, int]:
    path, seen = np.zeros(last + 1, np.int32), np.zeros(last + 1, np.int32)
    branches = 0
    for basket in range(len(weights)):
        length = _sort_distinct(ranks, offsets[basket], offsets[basket + 1], last, path, seen)
        if length and path[length - 1] >= first:
            before, size = (size, add_path(nodes, size, 0, slots, len(slots) - 1, path, length, weights[basket]))
            branches += size > before
    return size, branches


@kernel
def _rehash(nodes: Records, size: int, slots: Ints) -> None:
    mask = len(slots) - 1
    for node in range(1, size):
        if nodes[node]["parent"] != node - 1:
            slot = _slot(nodes[node]["parent"], nodes[node]["item"], mask)
            while slots[slot]:
                slot = (slot + 1) & mask
            slots[slot] = node


@kernel
def _link(nodes: Records, size: int, first: int, links: Ints, starts: Longs, totals: Longs) -> None:
    for node in range(1, size):
        item = nodes[node]["item"]
        starts[item + 2] += item >= first
        totals[item] += nodes[node]["count"]
    for item in range(1, len(starts)):
        starts[item] += starts[item - 1]
    for node in range(1, size):
        item = nodes[node]["item"]
        if item >= first:
            links[starts[item + 1]] = node
            starts[item + 1] += 1

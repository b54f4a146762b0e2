"""Projected databases for the condensed search, as in LCM (Uno, Kiyomi and Arimura, 2004).

The frequent items of one pattern base are numbered from 0, and a set of them is `width` words of bits. A row is such a
set, followed by its weight. Rows that agree on the items that may still be added are merged, and keep the items that
they share: enough to see that an item is in every basket. Each level of the search takes a stretch of one stack:

    head    the itemset
    tail    the items that a child may add
    rows    the baskets that hold the head
    children
"""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Longs, Records, lowest_bit, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.conditional import collect_pattern_base, keep_frequent
from sqlrules.itemsets.fpgrowth.found import NO_PARENT
from sqlrules.itemsets.fpgrowth.tree import SCATTER, LinkedTree
from sqlrules.itemsets.fpgrowth.workspace import Extensions, PatternBase, allocate

_LEVEL_FIELDS = (
    "head",  # This field and the next four are positions on the stack.
    "tail",
    "rows",
    "children",
    "end",  # The children that are still to be visited end here.
    "support",
    "itemset",  # This is the head's position among the found itemsets.
    "item_key",  # This is the key of the item that was added last.
    "key",  # This is the key of the head.
    "first_known",  # From here on, the known maximal itemsets hold the head.
)


class Projections(NamedTuple):
    """The arrays in which one thread searches for closed itemsets, maximal itemsets or generators."""

    levels: Records
    stack: Longs
    ranks: Longs  # This maps an item's number to its rank.
    counts: Longs  # Counts are indexed by an item's number, and are all 0 between two levels.
    row_slots: Longs  # This is the hash table of the rows that are being merged.
    known: Longs  # These are the maximal itemsets of this pattern base, as bits.
    generators: Records  # In this hash table, an entry of an earlier pattern base counts as free.
    pattern_bases: Longs  # Its one element counts the pattern bases that have been begun.
    base: PatternBase
    extensions: Extensions


def allocate_projections(size: int, last_rank: int) -> Projections:
    """Allocate one thread's arrays for the condensed search. Pages that are never touched cost no memory."""
    ranks, shared = last_rank + 2, allocate(size, last_rank)
    return Projections(
        levels=np.zeros(ranks, [(name, np.int64) for name in _LEVEL_FIELDS]),
        stack=np.empty(size, np.int64),
        ranks=np.empty(ranks, np.int64),
        counts=np.zeros(ranks, np.int64),
        row_slots=np.empty(size, np.int64),
        known=np.empty(size, np.int64),
        generators=np.zeros(size, [("key", np.int64), ("count", np.int64), ("pattern_base", np.int64)]),
        pattern_bases=np.zeros(1, np.int64),
        base=shared.base,
        extensions=shared.extensions,
    )


@step
def read_pattern_base(tree: LinkedTree, item: int, min_count: int, work: Projections) -> int:
    """Make level 0 from an item's pattern base: the empty itemset, whose only child is `item`, as number 0.

    Return the number of words in a set of items, or -1 if short of room.
    """
    base, extensions, stack, root = work.base, work.extensions, work.stack, work.levels[0]
    first, stop = tree.starts[item], tree.starts[item + 1]
    distinct = collect_pattern_base(tree.nodes, first, stop, base, extensions)
    if distinct < 0:
        return -1
    items = keep_frequent(extensions, distinct, min_count) + 1
    width = (items + 63) >> 6
    children = 2 * width + (stop - first) * (width + 1)
    if children >= len(stack):
        return -1
    for word in range(children + 1):
        stack[word] = 0
    root["head"], root["tail"], root["rows"] = 0, width, 2 * width
    root["children"], root["end"] = children, children + 1
    root["itemset"] = NO_PARENT

    # This maps a rank to a number. An infrequent item gets 0, the number of the item that is in every row.
    numbers = extensions.bitmap_starts
    work.ranks[0] = item
    for number in range(1, items):
        rank = extensions.items[number - 1]
        work.ranks[number], numbers[rank] = rank, number
        add(stack, width, number)
    start = 0
    for path in range(stop - first):
        row = 2 * width + path * (width + 1)
        stack[row], stack[row + width] = 1, base.paths[path]["count"]
        for place in range(start, base.paths[path]["stop"]):
            add(stack, row, numbers[base.items[place]])
        start = base.paths[path]["stop"]
    for number in range(1, items):
        numbers[work.ranks[number]] = extensions.counts[work.ranks[number]] = 0
    work.pattern_bases[0] += 1
    return width


@step
def project(work: Projections, depth: int, number: int, width: int) -> bool:
    """Make the next level from the rows that hold item `number`.

    Return False if short of room. The new head is the set of items that all those rows share.
    """
    stack, slots, parent, level = work.stack, work.row_slots, work.levels[depth], work.levels[depth + 1]
    stride, size = width + 1, parent["children"] - parent["rows"]
    head, tail, rows = parent["end"], parent["end"] + width, parent["end"] + 2 * width
    mask = 3
    while mask * stride < 2 * size:
        mask = 2 * mask + 1
    if rows + size + 64 * width > len(stack) or mask >= len(slots):
        return False
    for slot in range(unsigned(mask + 1)):
        slots[slot] = 0
    for word in range(width):
        stack[head + word], stack[tail + word] = -1, stack[parent["tail"] + word]

    end, support = rows, 0
    for row in range(parent["rows"], parent["children"], stride):
        if has(stack, row, number):
            slot = _slot_of_row(stack, slots, mask, row, tail, width)
            if not slots[slot]:
                slots[slot], end = end, end + stride
                for word in range(width):
                    stack[unsigned(slots[slot] + word)] = -1
                stack[unsigned(slots[slot] + width)] = 0
            merged, weight = slots[slot], stack[unsigned(row + width)]
            for word in range(width):
                stack[unsigned(merged + word)] &= stack[unsigned(row + word)]
                stack[unsigned(head + word)] &= stack[unsigned(row + word)]
            stack[unsigned(merged + width)] += weight
            support += weight
    level["head"], level["tail"], level["rows"], level["children"], level["end"] = head, tail, rows, end, end
    level["support"] = support
    return True


@step
def count_tail(work: Projections, depth: int, width: int) -> None:
    """Count the items of a level's tail that are not in its head."""
    stack, level = work.stack, work.levels[depth]
    for word in range(width):
        stack[level["tail"] + word] &= ~stack[level["head"] + word]
        wanted = stack[level["tail"] + word]
        for row in range(level["rows"], level["children"], width + 1):
            bits, weight = stack[unsigned(row + word)] & wanted, stack[unsigned(row + width)]
            while bits:
                work.counts[unsigned(64 * word + lowest_bit(bits))] += weight
                bits &= bits - 1


@step
def support_with_tail(work: Projections, depth: int, width: int) -> int:
    """Return the weight of a level's rows that hold its whole tail."""
    stack, level, support = work.stack, work.levels[depth], 0
    for row in range(level["rows"], level["children"], width + 1):
        support += stack[unsigned(row + width)] * is_subset(stack, level["tail"], stack, row, width)
    return support


@step
def has(words: Longs, start: int, number: int) -> bool:
    return bool(words[unsigned(start + (number >> 6))] >> (number & 63) & 1)


@step
def add(words: Longs, start: int, number: int) -> None:
    words[unsigned(start + (number >> 6))] |= 1 << (number & 63)


@step
def remove(words: Longs, start: int, number: int) -> None:
    words[unsigned(start + (number >> 6))] &= ~(1 << (number & 63))


@step
def is_subset(words: Longs, start: int, other_words: Longs, other_start: int, width: int) -> bool:
    lacking = 0
    for word in range(width):
        lacking |= words[unsigned(start + word)] & ~other_words[unsigned(other_start + word)]
    return not lacking


@step
def _slot_of_row(stack: Longs, slots: Longs, mask: int, row: int, tail: int, width: int) -> int:
    """Return the hash slot of the merged row that has the same tail items as `row`, or else a free slot."""
    code = signed(0)
    for word in range(width):
        bits = stack[unsigned(row + word)] & stack[unsigned(tail + word)]
        code = (code ^ bits ^ bits >> 32) * SCATTER
    slot = unsigned(code >> 32 & mask)
    while slots[slot]:
        differing = 0
        for word in range(width):
            bits = stack[unsigned(row + word)] ^ stack[unsigned(slots[slot] + word)]
            differing |= bits & stack[unsigned(tail + word)]
        if not differing:
            break
        slot = unsigned((signed(slot) + 1) & mask)
    return slot

"""A pattern base as a bitmap of baskets for each item, as in Eclat (Zaki, 2000).

A conditional tree merges paths, and suits many baskets that are alike or weigh much. Where the baskets are
few, bitmaps are far cheaper to search: a count is then an AND and a count of bits.
"""

from sqlrules.compiled import Longs, bit_count, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.workspace import IN_BITMAP, LEAF, Branch, Workspace

_MOST_WORDS = 1 << 21


@step
def suits_bitmaps(work: Workspace, branch: Branch, first_child: int, pending: int) -> bool:
    """Return whether the next level is likely to be searched faster in bitmaps than in a conditional tree."""
    occurrences = 0.0
    for child in range(first_child, pending):
        occurrences += work.branches[child]["support"]
    items, words, path_length = pending - first_child, branch.support // 64 + 1, occurrences / branch.support
    in_bitmaps = items * items / 2 * (2 + words / 6) + items * words / 4
    in_a_tree = (branch.stop - branch.start) * path_length * (6 + 2 * path_length)
    return words < _MOST_WORDS // items and in_bitmaps < in_a_tree


@step
def draw_bitmaps(work: Workspace, branch: Branch, first_child: int, pending: int) -> bool:
    """Give each new branch a bitmap, in which a path has as many bits as its count. Return False if short of room.

    The search never goes from bitmaps back to a tree, so no other bitmaps are in use.
    """
    bitmaps, base, starts = work.bitmaps, work.base, work.extensions.bitmap_starts
    words = (branch.support + 63) // 64
    end = (pending - first_child + 1) * words
    if end > len(bitmaps):
        return False
    for word in range(unsigned(end)):
        bitmaps[word] = 0
    # All other items start at 0, and so are drawn on a spare first bitmap.
    for child in range(first_child, pending):
        starts[work.branches[child]["item"]] = (child - first_child + 1) * words
    bit, start = 0, unsigned(0)
    for path in range(branch.stop - branch.start):
        stop, left = unsigned(base.paths[path]["stop"]), base.paths[path]["count"]
        while left:
            run = min(left, 64 - (bit & 63))
            mask = ~(-2 << (run - 1)) << (bit & 63)
            for place in range(start, stop):
                bitmaps[unsigned(starts[base.items[place]] + (bit >> 6))] |= mask
            bit, left = bit + run, left - run
        start = stop
    assign_bitmaps(work, first_child, pending, words, end)
    return True


@step
def intersect_with_siblings(work: Workspace, branch: Branch, pending: int, min_count: int) -> int:
    """Count a branch's extensions, and keep the bitmaps of the frequent ones.

    Return how many are frequent, or -1 if short of room.
    """
    extensions, words = work.extensions, branch.stop - branch.start
    frequent, into = signed(0), branch.unused
    if into + (pending - branch.first_sibling) * words > len(work.bitmaps):
        return -1
    for sibling in range(branch.first_sibling, pending):
        count = _intersect(work.bitmaps, branch.start, work.branches[sibling]["start"], into, words)
        if count >= min_count:
            item = work.branches[sibling]["item"]
            extensions.items[frequent], extensions.counts[item], extensions.bitmap_starts[item] = item, count, into
            frequent, into = frequent + 1, into + words
    return frequent


@step
def assign_bitmaps(work: Workspace, first_child: int, pending: int, words: int, unused: int) -> None:
    """Point each new branch at its item's bitmap. The first branch has no sibling to add, and so is a leaf."""
    for child in range(first_child, pending):
        branch = work.branches[child]
        start = work.extensions.bitmap_starts[branch["item"]]
        branch["form"] = IN_BITMAP if child > first_child else LEAF
        branch["start"], branch["stop"], branch["first_sibling"], branch["unused"] = (
            start,
            start + words,
            first_child,
            unused,
        )


@step
def _intersect(bitmaps: Longs, one: int, other: int, into: int, words: int) -> int:
    """AND two bitmaps into a third, and count its bits. Unsigned places let the loop use vector instructions."""
    a, b, both, count = unsigned(one), unsigned(other), unsigned(into), 0
    for word in range(unsigned(words)):
        shared = bitmaps[a + word] & bitmaps[b + word]
        bitmaps[both + word] = shared
        count += bit_count(shared)
    return count

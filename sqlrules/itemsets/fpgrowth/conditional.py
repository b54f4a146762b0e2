"""An itemset's conditional pattern base, and the two forms in which the search goes on in it.

A conditional tree merges paths, and suits many baskets that are alike or weigh much. Where the baskets are
few, a bitmap for each item is far cheaper to search: a count is then an AND and a count of bits.
"""

import numpy as np

from sqlrules.itemsets.fpgrowth.compiled import Longs, Ranks, Records, bit_count, prefetch, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.tree import add_path, plant

# A path of the pattern base ends at `stop` in the list of all paths' items, each from the leaf up.
PATH = np.dtype([("stop", np.int64), ("count", np.int64)])

_AHEAD = 12  # nodes between asking for one and reading it
_MOST_BITMAP_WORDS = 1 << 21


@step
def gather(
    items: Ranks, counts: Longs, links: Ranks, start: int, stop: int,
    base: Ranks, paths: Records, tally: Longs, touched: Ranks,
) -> int:  # fmt: skip
    """Copy the paths above some nodes, and tally their items. Gives how many items, or -1 if short of room."""
    used = distinct = unsigned(0)
    one = unsigned(1)
    if stop - start > len(paths):
        return -1
    for link in range(start, stop):
        coming = signed(links[min(link + _AHEAD, stop - 1)])
        prefetch(counts, coming)
        prefetch(items, coming)
        prefetch(items, coming - 12)
        node = unsigned(links[link])
        count = counts[node]
        if signed(used + items[node]) > len(base):
            return -1
        node -= one
        while items[node]:
            item = items[node]
            touched[distinct] = item
            distinct += unsigned(tally[item] == 0)
            tally[item] += count
            base[used] = item
            used, node = used + one, node - one
        paths[link - start]["stop"], paths[link - start]["count"] = used, count
    return signed(distinct)


@step
def suits_bitmaps(baskets: int, path_count: int, items: int, occurrences: float) -> bool:
    """Compare the nanoseconds of the next level: every pair of bitmaps, or every pair on each path."""
    words, length = baskets // 64 + 1, occurrences / baskets
    in_bitmaps = items * items / 2 * (2 + words / 6) + items * words / 4
    in_a_tree = path_count * length * (6 + 2 * length)
    return words < _MOST_BITMAP_WORDS // items and in_bitmaps < in_a_tree


@step
def build_tree(
    items: Ranks, counts: Longs, root: int, slots: Longs,
    base: Ranks, paths: Records, path_count: int, tally: Longs, path: Ranks,
) -> int:  # fmt: skip
    """Build the conditional tree of the items that still have a tally. Gives its end, or -1 if short of room."""
    mask = 3
    while mask < 2 * path_count:
        mask = 2 * mask + 1
    if root + paths[path_count - 1]["stop"] + path_count + 2 > len(items) or mask >= len(slots):
        return -1
    for slot in range(mask + 1):
        slots[slot] = 0
    plant(items, counts, root)
    end, start, zero = root, 0, signed(0)
    for each in range(path_count):
        length, stop = zero, paths[each]["stop"]
        for place in range(stop - 1, start - 1, -1):
            path[length] = base[place]
            length += tally[base[place]] > 0
        end = add_path(items, counts, root, end, slots, mask, path, zero, length, paths[each]["count"])
        start = stop
    return end


@step
def draw_bitmaps(bits: Longs, origin: int, end: int, base: Ranks, paths: Records, path_count: int, rows: Longs) -> None:
    """Give each path as many bits as its count, and set them for each of its items, at origin + rows[item]."""
    for word in range(unsigned(origin), unsigned(end)):
        bits[word] = 0
    bit, start = 64 * origin, unsigned(0)
    for each in range(path_count):
        stop, left = unsigned(paths[each]["stop"]), paths[each]["count"]
        while left:
            run = min(left, 64 - (bit & 63))
            mask = ~(-2 << (run - 1)) << (bit & 63)
            for place in range(start, stop):
                bits[unsigned(rows[base[place]] + (bit >> 6))] |= mask
            bit, left = bit + run, left - run
        start = stop


@step
def intersect(bits: Longs, one: int, other: int, into: int, words: int) -> int:
    """AND two bitmaps into a third, and count its bits. Unsigned places let the loop use vector instructions."""
    a, b, both, count = unsigned(one), unsigned(other), unsigned(into), 0
    for word in range(unsigned(words)):
        shared = bits[a + word] & bits[b + word]
        bits[both + word] = shared
        count += bit_count(shared)
    return count

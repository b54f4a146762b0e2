"""The search: add an item to an itemset, find which commoner items can follow it, and go on with each of those.

The recursion is a stack of tasks, and the conditional trees and bitmaps are stacked in one arena, so that
the kernel allocates nothing. When a buffer is too small it says which, and is called again with a larger one.
"""

from dataclasses import dataclass

import numpy as np

from sqlrules.itemsets.fpgrowth.compiled import Ints, Longs, Ranks, Records, kernel, signed, step
from sqlrules.itemsets.fpgrowth.conditional import PATH, build_tree, draw_bitmaps, gather, intersect, suits_bitmaps
from sqlrules.itemsets.fpgrowth.tree import Header, Tree
from sqlrules.itemsets.limits import Limits, Overflow

# A found itemset is one item plus the itemset that stands `back` places earlier, or that item alone if 0.
FOUND = np.dtype([("count", np.int64), ("item", np.int32), ("back", np.int32), ("size", np.uint8)])

# Add `item` to the itemset found[base]. The arena is free from `top` on. The baskets of the two are:
#   _NODES    the nodes links[start:stop] of a tree;
#   _BITMAP   the arena's words from `start` to `stop`; the tasks from `eldest` up to this one have the like;
#   _PERFECT  all baskets of found[base], so there is nothing to search;
#   _LEAF     not needed, as nothing can follow.
_TASK = np.dtype([(name, np.int64) for name in ("item", "count", "base", "form", "start", "stop", "eldest", "top")])
_NODES, _BITMAP, _PERFECT, _LEAF = range(4)

_DONE, _SHORT_OF_ARENA, _SHORT_OF_FOUND, _TOO_MANY = range(4)
_FIRST_BUFFER = 1 << 18


@dataclass(frozen=True)
class Search:
    """What to look for. The arrays are indexed by rank."""

    min_counts: Longs
    conflict_starts: Longs  # item i may not stand with conflicts[conflict_starts[i]:conflict_starts[i + 1]]
    conflicts: Ints
    limits: Limits


class Grower:
    """One thread's buffers for searching one tree."""

    def __init__(self, tree: Tree, header: Header, search: Search, stop: Ints) -> None:
        self._tree, self._header, self._search, self._stop = tree, header, search, stop
        self._found = np.empty(_FIRST_BUFFER, FOUND)
        self._allocate(_FIRST_BUFFER)

    def grow(self, items: Ints, room: int) -> Records:
        """The itemsets whose rarest item is one of `items`, of which there may be `room` at most."""
        tree, search, header, parts = self._tree, self._search, self._header, []
        while len(items) and not self._stop[0]:
            status, done, size = _grow(
                tree.items, tree.counts, header.links, header.starts, header.totals, items,
                search.min_counts, search.conflict_starts, search.conflicts,
                search.limits.length, search.limits.results, self._stop, self._found[:room],
                *self._buffers,
            )  # fmt: skip
            parts.append(join_found([self._found[:size]]))
            items, room = items[done:], room - size
            if status == _TOO_MANY or (status == _SHORT_OF_FOUND and len(self._found) >= room + size):
                raise Overflow(int(items[0]))
            if status == _SHORT_OF_FOUND and not size:
                self._found = np.empty(min(room, 8 * len(self._found)), FOUND)
            if status == _SHORT_OF_ARENA:
                self._allocate(4 * len(self._buffers[0]))
        return parts[0] if len(parts) == 1 else join_found(parts)

    def _allocate(self, size: int) -> None:
        """Pages that are never touched cost no memory."""
        self._buffers = (
            *(np.empty(size, kind) for kind in (np.uint32, np.int64, np.uint32, np.int64, np.uint32, PATH)),
            np.empty(size // 16 + 1, _TASK),
            *(np.zeros(self._tree.last + 1, kind) for kind in (np.int64, np.int64, np.uint32, np.uint32)),
        )


def join_found(parts: list[Records]) -> Records:
    # As bytes: NumPy copies records one field at a time.
    return np.concatenate([np.empty(0, np.uint8), *(part.view(np.uint8) for part in parts)]).view(FOUND)


@step
def _push(tasks: Records, pending: int, item: int, count: int, base: int, form: int) -> int:
    task = tasks[pending]
    task["item"], task["count"], task["base"], task["form"] = item, count, base, form
    return pending + 1


@step
def _record(found: Records, size: int, base: int, item: int, count: int) -> int:
    found[size]["item"], found[size]["count"] = item, count
    found[size]["back"] = size - base if base >= 0 else 0
    found[size]["size"] = found[base]["size"] + 1 if base >= 0 else 1
    return size + 1


@step
def _keep_frequent(touched: Ranks, distinct: int, tally: Longs, min_count: int) -> int:
    """Leave the frequent items at the front of `touched`, commonest first, and clear the others' tallies."""
    frequent = 0
    for place in range(distinct):
        item = touched[place]
        touched[frequent] = item
        frequent += tally[item] >= min_count
        tally[item] *= tally[item] >= min_count
    gap = frequent
    while gap > 1:  # Shell's sort; Numba's own takes a second to compile
        gap = gap // 3 + 1
        for place in range(gap, frequent):
            item = touched[place]
            while place >= gap and touched[place - gap] > item:
                touched[place] = touched[place - gap]
                place -= gap
            touched[place] = item
    return frequent


@step
def _link_tasks(
    items: Ranks,
    counts: Longs,
    root: int,
    end: int,
    links: Ranks,
    tasks: Records,
    first: int,
    stop: int,
    cursors: Longs,
) -> None:
    """Make the header table of a conditional tree: give each task from `first` on its item's nodes."""
    for node in range(root, end):
        cursors[items[node]] += counts[node] > 0
    place = root + 1
    for each in range(first, stop):
        task = tasks[each]
        task["form"], task["start"], task["stop"], task["top"] = _NODES, place, place + cursors[task["item"]], end + 1
        cursors[task["item"]], place = place, task["stop"]
    for node in range(root, end):
        linked = counts[node] > 0
        links[cursors[items[node]] if linked else root] = node
        cursors[items[node]] += linked


@step
def _hand_out_bitmaps(tasks: Records, first: int, stop: int, places: Longs, origin: int, words: int, top: int) -> None:
    for each in range(first, stop):
        task = tasks[each]
        task["form"], task["start"] = _BITMAP if each > first else _LEAF, origin + places[task["item"]]
        task["stop"], task["eldest"], task["top"] = task["start"] + words, first, top


@kernel
def _grow(
    tree_items: Ranks, tree_counts: Longs, tree_links: Ranks, starts: Longs, totals: Longs, first_items: Ints,
    min_counts: Longs, conflict_starts: Longs, conflicts: Ints,
    max_length: int, max_results: int, stop: Ints, found: Records,
    items: Ranks, arena: Longs, links: Ranks, slots: Longs, base: Ranks, paths: Records, tasks: Records,
    tally: Longs, places: Longs, touched: Ranks, path: Ranks,
) -> tuple[int, int, int]:  # fmt: skip
    """Search below each first item. Gives (status, how many of them are done, how many itemsets those have)."""
    size = signed(0)
    for done in range(len(first_items)):
        first, kept = signed(first_items[done]), size
        min_count = min_counts[first]
        if totals[first] < min_count:
            continue
        pending = _push(tasks, signed(0), first, totals[first], signed(-1), signed(_NODES))
        tasks[0]["start"], tasks[0]["stop"], tasks[0]["top"] = starts[first], starts[first + 1], 0
        while pending and not stop[0]:
            pending -= 1
            task = tasks[pending]
            item, count, parent, form = task["item"], task["count"], task["base"], task["form"]
            start, end, eldest, top = task["start"], task["stop"], task["eldest"], task["top"]

            if form == _PERFECT:
                # All that was found from `parent` on holds that itemset, and counts the same with this item.
                for each in range(parent, size):
                    if found[each]["size"] < max_length:
                        if size == len(found):
                            return _SHORT_OF_FOUND, done, kept
                        size = _record(found, size, each, item, found[each]["count"])
                continue

            if size == len(found):
                return _SHORT_OF_FOUND, done, kept
            here, size = size, _record(found, size, parent, item, count)
            length = found[here]["size"]
            if length == max_length or form == _LEAF:
                continue

            # Tally the items that could follow.
            width = end - start
            if form == _BITMAP:
                distinct = signed(0)
                if top + (pending - eldest) * width > len(arena):
                    return _SHORT_OF_ARENA, done, kept
                for elder in range(eldest, pending):
                    both = intersect(arena, start, tasks[elder]["start"], top, width)
                    if both >= min_count:
                        other = tasks[elder]["item"]
                        touched[distinct], tally[other], places[other] = other, both, top
                        distinct, top = distinct + 1, top + width
            elif parent < 0:
                distinct = gather(tree_items, tree_counts, tree_links, start, end, base, paths, tally, touched)
            else:
                distinct = gather(items, arena, links, start, end, base, paths, tally, touched)
            if distinct < 0 or pending + distinct > len(tasks):
                return _SHORT_OF_ARENA, done, kept
            for place in range(conflict_starts[item], conflict_starts[item + 1]):
                tally[conflicts[place]] = 0
            if form == _NODES:
                distinct = _keep_frequent(touched, distinct, tally, min_count)

            # Perfect items go below the others on the stack, so that they come up when those are done.
            eldest = pending
            for place in range(distinct):
                if tally[touched[place]] == count and len(conflicts) == 0:
                    pending = _push(tasks, pending, signed(touched[place]), count, here, signed(_PERFECT))
                    tally[touched[place]] = 0
            # An itemset of n items has 2^n - 1 frequent subsets.
            if (1 << min(length + pending - eldest, max_length, 62)) - 1 > max_results:
                return _TOO_MANY, done, kept
            eldest, occurrences = pending, 0.0
            for place in range(distinct):
                both = tally[touched[place]]
                if both:
                    pending = _push(tasks, pending, signed(touched[place]), both, here, signed(_LEAF))
                    occurrences += both

            # Give the new tasks their baskets.
            if pending - eldest > 1 and length + 1 < max_length:
                if form == _BITMAP:
                    _hand_out_bitmaps(tasks, eldest, pending, places, signed(0), width, top)
                elif suits_bitmaps(count, width, pending - eldest, occurrences):
                    words = (count + 63) // 64
                    end = top + (pending - eldest + 1) * words
                    if end > len(arena):
                        return _SHORT_OF_ARENA, done, kept
                    # `places` is 0 for every other item, so those are all drawn on a spare first bitmap.
                    for each in range(eldest, pending):
                        places[tasks[each]["item"]] = (each - eldest + 1) * words
                    draw_bitmaps(arena, top, end, base, paths, width, places)
                    _hand_out_bitmaps(tasks, eldest, pending, places, top, words, end)
                else:
                    end = build_tree(items, arena, top, slots, base, paths, width, tally, path)
                    if end < 0:
                        return _SHORT_OF_ARENA, done, kept
                    _link_tasks(items, arena, top, end, links, tasks, eldest, pending, places)
            for place in range(distinct):
                tally[touched[place]] = places[touched[place]] = 0
    return _DONE, len(first_items), size

"""The search: for an item, gather its conditional pattern base, build the conditional tree, and go on in that.

The recursion is a stack of tasks, and the conditional trees are stacked in one arena, so that the
kernel allocates nothing. When a buffer is too small it says which, and is called again with a larger one.
"""

from dataclasses import dataclass

import numpy as np

from sqlrules.itemsets.fpgrowth.compiled import Ints, Longs, Records, kernel, step
from sqlrules.itemsets.fpgrowth.tree import NODE, Header, Tree, add_path
from sqlrules.itemsets.limits import Limits, Overflow

# A found itemset is one item plus the itemset that stands `back` places earlier, or that item alone if 0.
FOUND = np.dtype([("count", np.int64), ("item", np.int32), ("back", np.int32), ("size", np.uint8)])

# Add `item` to the itemset found[base], and search on from its nodes, links[start:stop], in a tree that ends
# at `top`. If start is _PERFECT, the item is in every basket of that itemset, and needs no search.
_TASK = np.dtype([(name, np.int64) for name in ("item", "count", "base", "start", "stop", "top")])
_PERFECT = -1
# A path of the pattern base ends at `stop` in the list of all paths' items.
_PATH = np.dtype([("stop", np.int64), ("count", np.int64)])
_TALLY = np.dtype([("count", np.int64), ("cursor", np.int64)])

_DONE, _SHORT_OF_NODES, _SHORT_OF_FOUND, _TOO_MANY = range(4)
_WARM_NODES = 32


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
        self._found = np.empty(1 << 18, FOUND)
        self._allocate(1 << 18)

    def grow(self, items: Ints, room: int) -> Records:
        """The itemsets whose rarest item is one of `items`, of which there may be `room` at most."""
        search, header, parts = self._search, self._header, []
        while len(items) and not self._stop[0]:
            status, done, size = _grow(
                self._tree.nodes, header.links, header.starts, header.totals, items,
                search.min_counts, search.conflict_starts, search.conflicts,
                search.limits.length, search.limits.results, self._stop, self._found[:room],
                *self._buffers,
            )  # fmt: skip
            parts.append(self._found[:size].copy())
            items, room = items[done:], room - size
            if status == _TOO_MANY or (status == _SHORT_OF_FOUND and len(self._found) >= room + size):
                raise Overflow(int(items[0]))
            if status == _SHORT_OF_FOUND and not size:
                self._found = np.empty(min(room, 8 * len(self._found)), FOUND)
            if status == _SHORT_OF_NODES:
                self._allocate(4 * len(self._buffers[0]))
        return parts[0] if len(parts) == 1 else np.concatenate([self._found[:0], *parts])

    def _allocate(self, nodes: int) -> None:
        """Pages that are never touched cost no memory."""
        items = self._tree.last + 1
        self._buffers = (
            *(np.empty(nodes, kind) for kind in (NODE, np.int32, np.int32, np.int32, _PATH, _TASK)),
            *(np.zeros(items, kind) for kind in (_TALLY, np.int32, np.int32)),
        )


@step
def _gather(
    nodes: Records, links: Ints, start: int, stop: int, base: Ints, paths: Records, tally: Records, touched: Ints
) -> tuple[int, int]:
    """Copy the paths above some nodes, and tally their items. Gives (paths, distinct items), or -1 if short."""
    used, distinct = 0, 0
    if stop - start > len(paths):
        return -1, 0
    for block in range(start, stop, _WARM_NODES):
        # Reading several nodes before walking any lets their cache misses overlap.
        for link in range(block, min(stop, block + _WARM_NODES)):
            paths[link - start]["stop"] = nodes[links[link]]["parent"]
            paths[link - start]["count"] = nodes[links[link]]["count"]
        for path in range(block - start, min(stop, block + _WARM_NODES) - start):
            node, count = paths[path]["stop"], paths[path]["count"]
            item = nodes[node]["item"]
            if used + item > len(base):
                return -1, distinct
            while item:
                touched[distinct] = item
                distinct += tally[item]["count"] == 0
                tally[item]["count"] += count
                base[used] = item
                used += 1
                node = nodes[node]["parent"]
                item = nodes[node]["item"]
            paths[path]["stop"] = used
    return stop - start, distinct


@step
def _build(
    arena: Records, root: int, slots: Ints, base: Ints, paths: Records, path_count: int, tally: Records, path: Ints
) -> int:
    """Build the conditional tree of the items that still have a tally. Gives its end, or -1 if short."""
    mask = 3
    while mask < 2 * path_count:
        mask = 2 * mask + 1
    if root + paths[path_count - 1]["stop"] + 2 > len(arena) or mask >= len(slots):
        return -1
    for slot in range(mask + 1):
        slots[slot] = 0
    arena[root]["item"], arena[root]["parent"] = 0, -1
    size, start = root + 1, 0
    for each in range(path_count):
        length, stop = 0, paths[each]["stop"]
        for place in range(stop - 1, start - 1, -1):
            path[length] = base[place]
            length += tally[base[place]]["count"] > 0
        size = add_path(arena, size, root, slots, mask, path, length, paths[each]["count"])
        start = stop
    return size


@step
def _link_tasks(
    arena: Records, root: int, top: int, links: Ints, tasks: Records, first: int, stop: int, tally: Records
) -> None:
    """Make the header table of a conditional tree: give each task from `first` on its item's nodes."""
    for node in range(root + 1, top):
        tally[arena[node]["item"]]["cursor"] += 1
    place = root
    for task in range(first, stop):
        entry = tally[tasks[task]["item"]]
        tasks[task]["start"], tasks[task]["stop"], tasks[task]["top"] = place, place + entry["cursor"], top
        entry["cursor"], place = place, place + entry["cursor"]
    for node in range(root + 1, top):
        entry = tally[arena[node]["item"]]
        links[entry["cursor"]] = node
        entry["cursor"] += 1


@step
def _push(tasks: Records, pending: int, item: int, count: int, base: int, start: int, stop: int, top: int) -> int:
    task = tasks[pending]
    task["item"], task["count"], task["base"] = item, count, base
    task["start"], task["stop"], task["top"] = start, stop, top
    return pending + 1


@step
def _record(found: Records, size: int, base: int, item: int, count: int) -> int:
    found[size]["item"], found[size]["count"] = item, count
    found[size]["back"] = size - base if base >= 0 else 0
    found[size]["size"] = found[base]["size"] + 1 if base >= 0 else 1
    return size + 1


@kernel
def _grow(
    tree: Records, tree_links: Ints, starts: Longs, totals: Longs, items: Ints,
    min_counts: Longs, conflict_starts: Longs, conflicts: Ints,
    max_length: int, max_results: int, stop: Ints, found: Records,
    arena: Records, links: Ints, slots: Ints, base: Ints, paths: Records, tasks: Records,
    tally: Records, touched: Ints, path: Ints,
) -> tuple[int, int, int]:  # fmt: skip
    """Search below each of `items`. Gives (status, how many of them are done, how many itemsets those have)."""
    size = 0
    for done in range(len(items)):
        first, kept = items[done], size
        min_count = min_counts[first]
        if totals[first] < min_count:
            continue
        pending = _push(tasks, 0, first, totals[first], -1, starts[first], starts[first + 1], 1)
        while pending and not stop[0]:
            pending -= 1
            task = tasks[pending]
            item, count, parent, root = task["item"], task["count"], task["base"], task["top"]

            if task["start"] == _PERFECT:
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
            if length == max_length or task["start"] == task["stop"]:
                continue

            if parent < 0:
                path_count, distinct = _gather(
                    tree, tree_links, task["start"], task["stop"], base, paths, tally, touched
                )
            else:
                path_count, distinct = _gather(arena, links, task["start"], task["stop"], base, paths, tally, touched)
            if path_count < 0 or pending + distinct > len(tasks):
                return _SHORT_OF_NODES, done, kept
            for place in range(conflict_starts[item], conflict_starts[item + 1]):
                tally[conflicts[place]]["count"] = 0

            # Perfect items go below the others on the stack, so that they come up when those are done.
            before = pending
            for place in range(distinct):
                entry = tally[touched[place]]
                if entry["count"] == count and len(conflicts) == 0:
                    pending = _push(tasks, pending, touched[place], 0, here, _PERFECT, 0, 0)
                    entry["count"] = 0
                elif entry["count"] < min_count:
                    entry["count"] = 0
            # An itemset of n items has 2^n - 1 frequent subsets.
            if (1 << min(length + pending - before, max_length, 62)) - 1 > max_results:
                return _TOO_MANY, done, kept
            before = pending
            for place in range(distinct):
                if tally[touched[place]]["count"]:
                    pending = _push(tasks, pending, touched[place], tally[touched[place]]["count"], here, 0, 0, root)

            if pending - before > 1 and length + 1 < max_length:
                top = _build(arena, root, slots, base, paths, path_count, tally, path)
                if top < 0:
                    return _SHORT_OF_NODES, done, kept
                _link_tasks(arena, root, top, links, tasks, before, pending, tally)
            for each in range(before, pending):
                tally[tasks[each]["item"]]["count"] = tally[tasks[each]["item"]]["cursor"] = 0
    return _DONE, len(items), size

"""An itemset's conditional pattern base, and the conditional FP-tree that is built from it."""

from sqlrules.compiled import prefetch, signed, step, unsigned
from sqlrules.itemsets.fpgrowth.tree import Nodes, add_path, start_tree
from sqlrules.itemsets.fpgrowth.workspace import IN_TREE, Extensions, PatternBase, Workspace

_AHEAD = 12  # A node is prefetched this many nodes before it is read.


@step
def collect_pattern_base(tree: Nodes, start: int, stop: int, base: PatternBase, extensions: Extensions) -> int:
    """Copy the paths above links[start:stop] into `base`, and count their items in `extensions`.

    Return the number of distinct items, or -1 if short of room.
    """
    used = distinct = unsigned(0)
    one = unsigned(1)
    if stop - start > len(base.paths):
        return -1
    for link in range(start, stop):
        coming = signed(tree.links[min(link + _AHEAD, stop - 1)])
        prefetch(tree.counts, coming)
        prefetch(tree.items, coming)
        prefetch(tree.items, coming - 12)
        node = unsigned(tree.links[link])
        count = tree.counts[node]
        if signed(used + tree.items[node]) > len(base.items):
            return -1
        node -= one
        while tree.items[node]:
            item = tree.items[node]
            extensions.items[distinct] = item
            distinct += unsigned(extensions.counts[item] == 0)
            extensions.counts[item] += count
            base.items[used] = item
            used, node = used + one, node - one
        path = base.paths[link - start]
        path["stop"], path["count"] = used, count
    return signed(distinct)


@step
def keep_frequent(extensions: Extensions, distinct: int, min_count: int) -> int:
    """Move the frequent extensions to the front, commonest first, and return how many there are.

    The counts of the other extensions are cleared.
    """
    items, counts, frequent = extensions.items, extensions.counts, 0
    for place in range(distinct):
        item = items[place]
        items[frequent] = item
        frequent += counts[item] >= min_count
        counts[item] *= counts[item] >= min_count
    gap = frequent
    while gap > 1:  # This is Shell's sort, because Numba's own sort takes a second to compile.
        gap = gap // 3 + 1
        for place in range(gap, frequent):
            item = items[place]
            while place >= gap and items[place - gap] > item:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item
    return frequent


@step
def build_conditional_tree(work: Workspace, root: int, path_count: int) -> int:
    """Build a tree of the pattern base's items that still have a count. Return its end, or -1 if short of room."""
    items, counts, base, slots = work.trees.items, work.trees.counts, work.base, work.child_slots
    mask = 3
    while mask < 2 * path_count:
        mask = 2 * mask + 1
    if root + base.paths[path_count - 1]["stop"] + path_count + 2 > len(items) or mask >= len(slots):
        return -1
    for slot in range(mask + 1):
        slots[slot] = 0
    start_tree(items, counts, root)
    end, start, zero = root, 0, signed(0)
    for each in range(path_count):
        length, stop = zero, base.paths[each]["stop"]
        for place in range(stop - 1, start - 1, -1):
            work.path[length] = base.items[place]
            length += work.extensions.counts[base.items[place]] > 0
        end = add_path(items, counts, root, end, slots, mask, work.path, zero, length, base.paths[each]["count"])
        start = stop
    return end


@step
def link_header_table(work: Workspace, root: int, end: int, first_child: int, pending: int) -> None:
    """Give each new branch the nodes of its item in the tree from `root` to `end`."""
    tree, next_links = work.trees, work.extensions.next_links
    for node in range(root, end):
        next_links[tree.items[node]] += tree.counts[node] > 0
    start = root + 1
    for child in range(first_child, pending):
        branch = work.branches[child]
        stop = start + next_links[branch["item"]]
        branch["form"], branch["start"], branch["stop"], branch["unused"] = IN_TREE, start, stop, end + 1
        next_links[branch["item"]], start = start, stop
    for node in range(root, end):
        is_node = tree.counts[node] > 0
        tree.links[next_links[tree.items[node]] if is_node else root] = node
        next_links[tree.items[node]] += is_node
    for child in range(first_child, pending):
        next_links[work.branches[child]["item"]] = 0

"""FP-growth (Han, Pei and Yin, 2000): report an itemset, find its frequent extensions, and go on with each.

An itemset is only extended by items that are commoner than all of its own, so each is found once.
"""

from sqlrules.compiled import Ints, Records, kernel, signed, step
from sqlrules.itemsets.fpgrowth.bitmaps import assign_bitmaps, draw_bitmaps, intersect_with_siblings, suits_bitmaps
from sqlrules.itemsets.fpgrowth.conditional import (
    build_conditional_tree,
    collect_pattern_base,
    keep_frequent,
    link_header_table,
)
from sqlrules.itemsets.fpgrowth.found import (
    DONE,
    FOUND_FULL,
    NO_PARENT,
    TOO_MANY,
    WORKSPACE_FULL,
    SearchSettings,
    append,
)
from sqlrules.itemsets.fpgrowth.tree import LinkedTree
from sqlrules.itemsets.fpgrowth.workspace import IN_BITMAP, IN_TREE, LEAF, PERFECT, Branch, Workspace, branch_at, push

# Each perfect extension goes through all that its parent has found. Under a short `max_length`, thousands of them
# would take cubic time, so any beyond this many are searched as ordinary extensions.
_MOST_PERFECT = 32


@kernel
def mine_items(
    tree: LinkedTree, items: Ints, settings: SearchSettings, work: Workspace, found: Records, cancelled: Ints
) -> tuple[int, int, int]:
    """Write to `found` the frequent itemsets whose rarest item is one of `items`.

    Return the status, how many of the items are done, and how many itemsets were written for those.
    """
    size = signed(0)
    for done in range(len(items)):
        item = signed(items[done])
        if tree.totals[item] >= settings.min_counts[item]:
            status, new_size = _fp_growth(tree, item, settings, work, found, size, cancelled)
            if status != DONE:
                return status, done, size
            size = new_size
    return DONE, len(items), size


@step
def _fp_growth(
    tree: LinkedTree, item: int, settings: SearchSettings, work: Workspace, found: Records, size: int, cancelled: Ints
) -> tuple[int, int]:
    """Add the itemsets whose rarest item is `item` to found[:size]. Return the status and the new size."""
    branches, min_count, max_length = work.branches, settings.min_counts[item], settings.max_length
    pending = push(branches, signed(0), item, tree.totals[item], signed(NO_PARENT), signed(IN_TREE))
    branches[0]["start"], branches[0]["stop"], branches[0]["unused"] = tree.starts[item], tree.starts[item + 1], 0
    while pending and not cancelled[0]:
        pending -= 1
        branch = branch_at(branches, pending)

        itemset, size = size, _report(found, size, branch, max_length)
        if size < 0:
            return FOUND_FULL, size
        if branch.form == PERFECT or branch.form == LEAF or found[itemset]["size"] == max_length:
            continue
        length = found[itemset]["size"]

        if branch.form == IN_BITMAP:
            frequent = intersect_with_siblings(work, branch, pending, min_count)
        else:
            nodes = tree.nodes if branch.parent == NO_PARENT else work.trees
            distinct = collect_pattern_base(nodes, branch.start, branch.stop, work.base, work.extensions)
            frequent = keep_frequent(work.extensions, distinct, min_count) if distinct > 0 else distinct
        if frequent < 0 or pending + frequent > len(branches):
            return WORKSPACE_FULL, size
        for place in range(settings.conflict_starts[branch.item], settings.conflict_starts[branch.item + 1]):
            work.extensions.counts[settings.conflicts[place]] = 0

        # Perfect extensions go below the others on the stack, so that they come up when those are done.
        perfect = 0 if len(settings.conflicts) else _push_perfect(work, frequent, pending, itemset, branch.support)
        if (1 << min(length + perfect, max_length, 62)) - 1 > settings.max_results:  # All subsets are frequent.
            return TOO_MANY, size
        first_child = pending + perfect
        pending = _push_children(work, frequent, first_child, itemset)

        can_grow = pending - first_child > 1 and length + 1 < max_length
        if can_grow and not _project(work, branch, frequent, first_child, pending):
            return WORKSPACE_FULL, size
        for place in range(frequent):
            extension = work.extensions.items[place]
            work.extensions.counts[extension] = work.extensions.bitmap_starts[extension] = 0
    return DONE, size


@step
def _report(found: Records, size: int, branch: Branch, max_length: int) -> int:
    """Add the branch's itemsets to found[:size]. Return the new size, or -1 if short of room."""
    if branch.form != PERFECT:
        return append(found, size, branch.parent, branch.item, branch.support) if size < len(found) else -1
    # Every itemset found since the parent holds the parent, and so has the same count with this item added.
    for itemset in range(branch.parent, size):
        if found[itemset]["size"] < max_length:
            if size == len(found):
                return -1
            size = append(found, size, itemset, branch.item, found[itemset]["count"])
    return size


@step
def _push_perfect(work: Workspace, frequent: int, pending: int, itemset: int, support: int) -> int:
    """Push the extensions that are in all of the itemset's baskets, which need no search. Return how many."""
    perfect = 0
    for place in range(frequent):
        item = work.extensions.items[place]
        if work.extensions.counts[item] == support and perfect < _MOST_PERFECT:
            push(work.branches, pending + perfect, signed(item), support, itemset, signed(PERFECT))
            work.extensions.counts[item] = 0
            perfect += 1
    return perfect


@step
def _push_children(work: Workspace, frequent: int, pending: int, itemset: int) -> int:
    """Push a branch for each remaining extension, and return the stack's new size.

    Each branch is a leaf until `_project` gives it its baskets.
    """
    for place in range(frequent):
        item = work.extensions.items[place]
        if work.extensions.counts[item]:
            pending = push(work.branches, pending, signed(item), work.extensions.counts[item], itemset, signed(LEAF))
    return pending


@step
def _project(work: Workspace, branch: Branch, frequent: int, first_child: int, pending: int) -> bool:
    """Give a branch's children their baskets, as bitmaps or in a conditional tree. Return False if short of room."""
    if branch.form == IN_BITMAP:  # Counting the extensions has already made their bitmaps.
        words = branch.stop - branch.start
        assign_bitmaps(work, first_child, pending, words, branch.unused + frequent * words)
        return True
    if suits_bitmaps(work, branch, first_child, pending):
        return draw_bitmaps(work, branch, first_child, pending)
    end = build_conditional_tree(work, branch.unused, branch.stop - branch.start)
    if end >= 0:
        link_header_table(work, branch.unused, end, first_child, pending)
    return end >= 0

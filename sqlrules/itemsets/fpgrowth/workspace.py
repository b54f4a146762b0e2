"""The memory that one thread searches in, so that the kernels allocate nothing."""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Longs, Ranks, Records, step
from sqlrules.itemsets.fpgrowth.tree import Nodes

# A branch's `form` says how it holds the baskets of its itemset.
IN_TREE = 0  # The baskets are the nodes links[start:stop].
IN_BITMAP = 1  # The baskets are the words bitmaps[start:stop].
PERFECT = 2  # No baskets are held, because the item is a perfect extension: it is in every basket of the parent.
LEAF = 3  # No baskets are held, because no item can follow.


class Branch(NamedTuple):
    """A branch of the search that is still to be explored: the itemset found[parent], extended by `item`."""

    item: int
    support: int
    parent: int
    form: int
    start: int
    stop: int
    first_sibling: int  # With IN_BITMAP, the branches from here up to this one are the parent's commoner extensions.
    unused: int  # The free part of `trees`, or of `bitmaps`, begins here.


class PatternBase(NamedTuple):
    """The prefix paths of an itemset. Path i, from its leaf up, ends at items[paths[i]["stop"]]."""

    items: Ranks
    paths: Records


class Extensions(NamedTuple):
    """The items that may extend the current itemset. The other arrays are indexed by rank, and 0 for other items."""

    items: Ranks
    counts: Longs
    bitmap_starts: Longs
    next_links: Longs  # These are used only while a header table is being made.


class Workspace(NamedTuple):
    """The arrays in which one thread searches for all frequent itemsets."""

    branches: Records  # This stack of branches takes the place of recursion.
    trees: Nodes  # The conditional trees form a stack.
    bitmaps: Longs  # The bitmaps form a stack too.
    base: PatternBase
    extensions: Extensions
    child_slots: Longs  # This is the hash table of the tree that is being built.
    path: Ranks  # This is the path that is being added to that tree.


def allocate(size: int, last_rank: int) -> Workspace:
    """Allocate a workspace whose large arrays have `size` elements. Pages that are never touched cost no memory."""
    ranks = last_rank + 1
    return Workspace(
        branches=np.empty(size // 16 + 1, [(name, np.int64) for name in Branch._fields]),
        trees=Nodes(np.empty(size, np.uint32), np.empty(size, np.int64), np.empty(size, np.uint32)),
        bitmaps=np.empty(size, np.int64),
        base=PatternBase(np.empty(size, np.uint32), np.empty(size, [("stop", np.int64), ("count", np.int64)])),
        extensions=Extensions(np.zeros(ranks, np.uint32), *np.zeros((3, ranks), np.int64)),
        child_slots=np.empty(size, np.int64),
        path=np.empty(ranks, np.uint32),
    )


@step
def push(branches: Records, pending: int, item: int, support: int, parent: int, form: int) -> int:
    """Put a branch on a stack that holds `pending` branches, and return the stack's new size."""
    branch = branches[pending]
    branch["item"], branch["support"], branch["parent"], branch["form"] = item, support, parent, form
    return pending + 1


@step
def branch_at(branches: Records, place: int) -> Branch:
    """Return a copy of the branch at `place`, because its children will overwrite it on the stack."""
    branch = branches[place]
    return Branch(
        branch["item"], branch["support"], branch["parent"], branch["form"],
        branch["start"], branch["stop"], branch["first_sibling"], branch["unused"],
    )  # fmt: skip

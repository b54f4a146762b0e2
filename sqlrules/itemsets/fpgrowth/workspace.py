"""The memory that one thread searches in, so that the kernels allocate nothing."""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Longs, Ranks, Records, step
from sqlrules.itemsets.fpgrowth.tree import Nodes

# How a task holds the baskets of its itemset.
IN_TREE = 0  # as the nodes links[start:stop]
IN_BITMAP = 1  # as the words bitmaps[start:stop]
PERFECT = 2  # not at all: the item is a perfect extension, which is in every basket of the parent
LEAF = 3  # not at all: no item can follow


class Task(NamedTuple):
    """A recursive call that is still to be made: extend the itemset found[parent] by `item`."""

    item: int
    support: int
    parent: int
    form: int
    start: int
    stop: int
    first_sibling: int  # IN_BITMAP: the tasks from there up to this one are the parent's commoner extensions
    unused: int  # where the free part of `trees`, or of `bitmaps`, begins


class PatternBase(NamedTuple):
    """The prefix paths of an itemset. Path i, from its leaf up, ends at items[paths[i]["stop"]]."""

    items: Ranks
    paths: Records


class Extensions(NamedTuple):
    """The items that may extend the current itemset. The arrays by rank are 0 for all other items."""

    items: Ranks
    counts: Longs  # by rank
    bitmap_starts: Longs  # by rank
    next_links: Longs  # by rank, while a header table is being made


class Workspace(NamedTuple):
    tasks: Records  # a stack, in place of recursion
    trees: Nodes  # a stack of conditional trees
    bitmaps: Longs  # a stack
    base: PatternBase
    extensions: Extensions
    child_slots: Longs  # the hash table of the tree that is being built
    path: Ranks  # the path that is being added to it


def allocate(size: int, last_rank: int) -> Workspace:
    """Pages that are never touched cost no memory."""
    ranks = last_rank + 1
    return Workspace(
        tasks=np.empty(size // 16 + 1, [(name, np.int64) for name in Task._fields]),
        trees=Nodes(np.empty(size, np.uint32), np.empty(size, np.int64), np.empty(size, np.uint32)),
        bitmaps=np.empty(size, np.int64),
        base=PatternBase(np.empty(size, np.uint32), np.empty(size, [("stop", np.int64), ("count", np.int64)])),
        extensions=Extensions(np.zeros(ranks, np.uint32), *np.zeros((3, ranks), np.int64)),
        child_slots=np.empty(size, np.int64),
        path=np.empty(ranks, np.uint32),
    )


@step
def push(tasks: Records, pending: int, item: int, support: int, parent: int, form: int) -> int:
    task = tasks[pending]
    task["item"], task["support"], task["parent"], task["form"] = item, support, parent, form
    return pending + 1


@step
def task_at(tasks: Records, place: int) -> Task:
    """A copy, as the task's children will take its place on the stack."""
    task = tasks[place]
    return Task(
        task["item"], task["support"], task["parent"], task["form"],
        task["start"], task["stop"], task["first_sibling"], task["unused"],
    )  # fmt: skip

"""What a search kernel is told, and what it gives."""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, Records, step

# A found itemset is one item plus the itemset that stands `back` places earlier, or that item alone if 0.
# One with a count of 0 is no result: it only leads to longer ones.
FOUND = np.dtype([("count", np.int64), ("item", np.int32), ("back", np.int32), ("size", np.int32)])
NO_PARENT = -1

# How a kernel ends. When a buffer was too small, it is called again with a larger one.
DONE, WORKSPACE_FULL, FOUND_FULL, TOO_MANY = range(4)

KEEP = ("all", "closed", "maximal", "generators")
ALL, CLOSED, MAXIMAL, GENERATORS = range(4)


class Constraints(NamedTuple):
    """A search's specification, as the kernels read it. The arrays are indexed by rank."""

    min_counts: Longs  # of the itemsets whose rarest item this is
    conflict_starts: Longs  # item i may not stand with conflicts[conflict_starts[i]:conflict_starts[i + 1]]
    conflicts: Ints
    max_length: int
    max_results: int
    keep: int = ALL
    compared_bits: int = -1  # of a count, those in which a generator must differ from its subsets


@step
def append(found: Records, size: int, parent: int, item: int, count: int) -> int:
    found[size]["item"], found[size]["count"] = item, count
    found[size]["back"] = size - parent if parent >= 0 else 0
    found[size]["size"] = found[parent]["size"] + 1 if parent >= 0 else 1
    return size + 1


def join_found(parts: list[Records]) -> Records:
    # As bytes: NumPy copies records one field at a time.
    return np.concatenate([np.empty(0, np.uint8), *(part.view(np.uint8) for part in parts)]).view(FOUND)

"""The settings that a search kernel takes, and the records of found itemsets that it gives."""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Ints, Longs, Records, step

# A found itemset is one item plus the itemset that stands `back` places earlier, or that item alone if 0.
# One with a count of 0 is no result: it only leads to longer ones.
FOUND = np.dtype([("count", np.int64), ("item", np.int32), ("back", np.int32), ("size", np.int32)])
NO_PARENT = -1

# A kernel ends with one of these statuses. If a buffer was too small, it is called again with a larger one.
DONE, WORKSPACE_FULL, FOUND_FULL, TOO_MANY = range(4)

KEEP = ("all", "closed", "maximal", "generators")
ALL, CLOSED, MAXIMAL, GENERATORS = range(4)


class SearchSettings(NamedTuple):
    """A `Search` in the form that the kernels read. `min_counts` and `conflict_starts` are indexed by rank."""

    min_counts: Longs  # An itemset must reach the count of its rarest item here.
    conflict_starts: Longs  # Item i may not stand with conflicts[conflict_starts[i]:conflict_starts[i + 1]].
    conflicts: Ints
    max_length: int
    max_results: int
    keep: int = ALL
    compared_bits: int = -1  # A generator's count must differ from those of its subsets in these bits.


@step
def append(found: Records, size: int, parent: int, item: int, count: int) -> int:
    """Write the itemset found[parent] plus `item` at found[size], and return the new size."""
    found[size]["item"], found[size]["count"] = item, count
    found[size]["back"] = size - parent if parent >= 0 else 0
    found[size]["size"] = found[parent]["size"] + 1 if parent >= 0 else 1
    return size + 1


def join_found(parts: list[Records]) -> Records:
    # The parts are joined as bytes, because NumPy copies records one field at a time.
    return np.concatenate([np.empty(0, np.uint8), *(part.view(np.uint8) for part in parts)]).view(FOUND)

"""The bounds of a search."""

from math import comb

# A frequent itemset of this size has more frequent subsets than any max_results allows.
ENDLESS = 64

# A local FP-tree lies outside DuckDB's memory_limit, and takes at most this share of it on top.
TREE_SHARE = 0.2
# A shard is planned to fill this share of a tree's room, because items that sell together make it larger than its
# estimate.
SHARD_FILL = 0.6
_BYTES_PER_NODE = 16  # A node holds its item, its count and its link in the header table.
_MOST_NODES = 2**30


class Overflow(Exception):
    """An engine has found, or proved that there are, more itemsets than `max_results`."""

    def __init__(self, rank: int) -> None:
        super().__init__(rank)
        self.rank = rank  # This is the rank of an item in the part of the search that passed the limit.


def subsets_up_to(items: int, length: int) -> int:
    """Return how many non-empty subsets of at most `length` items a set of `items` items has."""
    return sum(comb(items, size) for size in range(1, min(items, length) + 1))


def rules_per_itemset(size: int) -> int:
    return int(2**size) - 2


def nodes_within(memory: float) -> int:
    """Return how many nodes of an FP-tree fit in `memory` bytes."""
    return min(_MOST_NODES, int(memory) // _BYTES_PER_NODE)

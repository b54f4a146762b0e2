"""The bounds of a search."""

from dataclasses import dataclass
from math import comb

# A frequent itemset of this size has more frequent subsets than any max_results allows.
ENDLESS = 64


@dataclass(frozen=True)
class Limits:
    length: int
    results: int


class Overflow(Exception):
    """An engine has found, or proved that there are, more itemsets than `Limits.results`."""

    def __init__(self, rank: int) -> None:
        super().__init__(rank)
        self.rank = rank  # of an item in the part of the search that passed the limit


def subsets_up_to(items: int, length: int) -> int:
    return sum(comb(items, size) for size in range(1, min(items, length) + 1))


def rules_per_itemset(size: int) -> int:
    return int(2**size) - 2

"""Splitting the search by item, for trees that would not fit in memory (Li et al., "PFP", 2008).

A shard finds the itemsets whose rarest item lies in a range of ranks. It needs only the baskets
that hold such an item, and of those only the items up to the end of the range.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sqlrules.itemsets.limits import SHARD_FILL


@dataclass(frozen=True)
class Shard:
    """A range of ranks, from `first` to `last` inclusive."""

    first: int
    last: int


@dataclass(frozen=True)
class Workload:
    """The estimated work for each item, by which the items are divided into shards."""

    loads: NDArray[np.float64]  # `item_loads` computes these.
    lines: int  # About this many lines hold the items.

    def shards(self, most_nodes: int, at_least: int = 1) -> list[Shard]:
        """Return enough shards for each unreduced tree to fit in `most_nodes`, even if no baskets share a prefix."""
        aim = most_nodes * SHARD_FILL
        for_memory = math.ceil(self.loads.sum() / aim) if self.lines > aim else 1
        return split(Shard(1, len(self.loads) - 1), self.loads, min(len(self.loads), max(at_least, for_memory)))

    def halves(self, shard: Shard) -> list[Shard]:
        """Split a shard whose tree proved too large into two of about equal load."""
        return split(shard, self.loads, 2)


def item_loads(
    supports: NDArray[np.float64], counts: NDArray[np.float64], segments: NDArray[np.int32]
) -> NDArray[np.float64]:
    """Estimate the size of each item's pattern base, by rank: its baskets times the commoner items in each."""
    commoner = np.cumsum(supports) - supports
    segment_starts = np.searchsorted(segments, segments)
    return counts * (1 + commoner - commoner[segment_starts])


def split(shard: Shard, loads: NDArray[np.float64], parts: int) -> list[Shard]:
    """Split a shard into up to `parts` shards of about equal load.

    If `parts` is at least 2, a shard of several items is always split.
    """
    total = np.cumsum(loads[shard.first : shard.last + 1])
    cuts = np.searchsorted(total, total[-1] * np.arange(1, parts) / parts)
    lasts = sorted({*(min(shard.first + int(cut), max(shard.first, shard.last - 1)) for cut in cuts), shard.last})
    return [
        Shard(first, last) for first, last in zip([shard.first, *(last + 1 for last in lasts)], lasts, strict=False)
    ]

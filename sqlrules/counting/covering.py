"""Greedy covering: a few itemsets that together are in most of the baskets that hold a target, and in few others."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Longs
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.by_group import count_by_group
from sqlrules.counting.integer_baskets import Columns, IntegerBaskets, joined


class Picks(NamedTuple):
    """The picked candidates in order, and the new baskets each covers: with the target (right), and without (wrong)."""

    candidates: Longs
    right: Longs
    wrong: Longs


class Covering:
    """The greedy choice of candidates that predict their segment's target."""

    def __init__(self, baskets: IntegerBaskets, candidates: IdLists, targets: IdLists) -> None:
        """Count the candidates. Each segment that has any must have one target. Earlier candidates win ties."""
        self._baskets, self._candidates, self._targets = baskets, candidates, targets
        self._segments: Longs = baskets.segment_of[candidates.first_ids()]
        self._at_first = self._count(candidates, within=None, outside=[])
        self.target_counts: Longs = self._count(targets, within=None, outside=[])[1]

    def pick(self, n: int, rewards: Longs, costs: Longs) -> Picks:
        """Pick up to `n` candidates in each segment, each time the one that gains most, while any gains.

        A candidate gains its reward for each new basket with the target, and loses its cost for each without.
        """
        wrong, right = self._at_first.copy()
        picks: list[Columns] = []
        earlier: list[IdLists] = []
        for rank in range(1, n + 1):
            self._baskets.session.report("Picking rules", (rank - 1) / n)
            gains = rewards.astype(float) * right - costs.astype(float) * wrong
            gaining = np.flatnonzero(gains > 0)
            best_first = gaining[np.argsort(-gains[gaining], kind="stable")]
            best = best_first[np.unique(self._segments[best_first], return_index=True)[1]]
            picks.append((best, right[best], wrong[best]))
            if rank == n or not len(best):
                break
            latest = self._candidates.take(best)
            wrong, right = [wrong, right] - self._count(self._candidates, within=latest, outside=earlier)
            earlier.append(latest)
        return Picks(*joined(picks, 3))

    def _count(self, itemsets: IdLists, within: IdLists | None, outside: list[IdLists]) -> Longs:
        """Return two rows of counts: each itemset's baskets without the target, and its baskets with the target."""
        count = partial(_count_by_target, self._baskets.segment_of, self._targets, itemsets, within, outside)
        owners, has_target, totals = self._baskets.sum(count, keys=2)
        counts = np.zeros((2, len(itemsets.offsets) - 1), np.int64)
        counts[has_target, owners] = totals
        return counts


def _count_by_target(
    segment_of: Longs, targets: IdLists, itemsets: IdLists, within: IdLists | None, outside: list[IdLists], batch: Batch
) -> Iterator[Columns]:
    """Count the itemsets in the baskets with the target and in those without.

    A basket counts only if it holds an itemset of `within`, where that is given, and none of `outside`.
    """
    if within is not None:
        batch = _only(batch, _holds(batch, segment_of, within))
    for each in outside:
        batch = _only(batch, ~_holds(batch, segment_of, each))
    return count_by_group(batch, _holds(batch, segment_of, targets).astype(np.int64), itemsets)


def _holds(batch: Batch, segment_of: Longs, itemsets: IdLists) -> NDArray[np.bool_]:
    """Tell whether each basket holds the itemset of its own segment. No segment may have two itemsets."""
    is_member, lengths = np.zeros(len(segment_of), bool), np.full(segment_of.max() + 1, -1)
    is_member[itemsets.ids], lengths[segment_of[itemsets.first_ids()]] = True, itemsets.lengths()
    members = batch.baskets.count_members(is_member)
    holds: NDArray[np.bool_] = members == lengths[segment_of[batch.baskets.first_ids()]]
    return holds


def _only(batch: Batch, is_kept: NDArray[np.bool_]) -> Batch:
    return Batch(batch.baskets.take(np.flatnonzero(is_kept)), batch.weights[is_kept], batch.buyers[is_kept])

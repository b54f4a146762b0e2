"""Keeping each item's best rules."""

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs, kernel


def are_best(offsets: Longs, scores: Floats, limits: Longs) -> NDArray[np.bool_]:
    """Mark the rules with the best scores, at most `limits[id]` for each id. An id's rules start at its offset."""
    is_kept = np.ones(len(scores), bool)
    _keep_best(offsets, scores, limits, is_kept)
    return is_kept


@kernel
def _keep_best(offsets: Longs, scores: Floats, limits: Longs, is_kept: NDArray[np.bool_]) -> None:
    """Drop each item's worst rule until few enough are left. In a tie, the farthest neighbour's rule goes."""
    for item in range(len(offsets) - 1):
        first, end = offsets[item], offsets[item + 1]
        for _ in range(end - first - limits[item]):
            worst, least = first, np.inf
            for rule in range(first, end):
                if is_kept[rule] and scores[rule] <= least:
                    worst, least = rule, scores[rule]
            is_kept[worst] = False

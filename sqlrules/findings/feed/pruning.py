"""Keeping each item's best rules."""

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs, kernel
from sqlrules.counting.batch import offsets_of
from sqlrules.findings.feed.neighbours import Neighbours

_FEWEST_RULES = 24


def are_best(neighbours: Neighbours, scores: Floats, most_rules: int) -> NDArray[np.bool_]:
    """Which rules stay. An item keeps more than the fewest only if more neighbours share several baskets with it."""
    offsets, is_kept = neighbours.lists.offsets, np.ones(len(scores), bool)
    repeated = np.diff(offsets_of(np.sign(neighbours.counts - 1))[offsets])
    _keep_best(offsets, scores, repeated.clip(_FEWEST_RULES, most_rules), is_kept)
    return is_kept


@kernel
def _keep_best(offsets: Longs, scores: Floats, limits: Longs, is_kept: NDArray[np.bool_]) -> None:
    """Drop each item's worst rule until few enough are left. Of equal ones, that of the farthest neighbour."""
    for item in range(len(offsets) - 1):
        first, end = offsets[item], offsets[item + 1]
        for _ in range(end - first - limits[item]):
            worst, least = first, np.inf
            for rule in range(first, end):
                if is_kept[rule] and scores[rule] <= least:
                    worst, least = rule, scores[rule]
            is_kept[worst] = False

"""Dropping the themes that stronger ones explain.

A theme of twelve items makes its baskets large. Chance then expects many other items in those baskets, and too few in
the rest, so that unrelated items seem to go together. A weak theme must therefore also hold once the stronger themes'
items are taken out.
"""

import numpy as np

from sqlrules.compiled import Floats
from sqlrules.findings.clusters import Theme
from sqlrules.findings.pairs import ComparedPairs, PairTests

_LIFT_BEYOND_DOUBT = 5
# Themes with this share of the strongest one's evidence are accepted with it, which keeps the rounds few.
_AS_STRONG = 0.5


def confirmed_themes(
    tests: PairTests, pairs: ComparedPairs, tested: Floats, by_segment: list[list[Theme]], n: int
) -> list[Theme]:
    """Return each segment's first `n` themes that stronger ones do not explain. They must come strongest first."""
    is_doubtful = tests.size_counts[pairs.items] & (pairs.counts < _LIFT_BEYOND_DOUBT * pairs.expected)
    accepted: list[list[Theme]] = [[] for _ in by_segment]
    waiting = [list(themes) for themes in by_segment]
    while True:
        for done, rest in zip(accepted, waiting, strict=True):
            least = rest[0].evidence * _AS_STRONG if rest else 0
            while rest and (rest[0].evidence >= least or not is_doubtful[rest[0].first_pair]):
                done.append(rest.pop(0))
            if len(done) >= n:
                rest.clear()
        doubtful = [theme for rest in waiting for theme in rest if is_doubtful[theme.first_pair]]
        if not doubtful:
            return [theme for done in accepted for theme in done[:n]]
        explained = _explained(tests, pairs, tested, doubtful, [theme for done in accepted for theme in done])
        waiting = [[theme for theme in rest if theme.first_pair not in explained] for rest in waiting]


def _explained(
    tests: PairTests, pairs: ComparedPairs, tested: Floats, doubtful: list[Theme], stronger: list[Theme]
) -> set[int]:
    """Return the `first_pair` of each doubtful theme that is not significant without the stronger themes' items."""
    places = np.array([theme.first_pair for theme in doubtful])
    lines = np.array([tests.item_counts[theme.members].sum() for theme in doubtful])
    again, can_tell = tests.without(np.concatenate([theme.members for theme in stronger]), pairs.where(places), lines)
    return set(places[can_tell & ~tests.more_than_chance(again, tested)].tolist())

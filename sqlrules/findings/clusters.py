"""Growing themes in the graph of significant pairs.

The pair with the most evidence is a seed. It grows by the item that goes best with all its members, until none goes
well enough. Then the best pair of unused items is the next seed.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sqlrules.compiled import Floats, Longs
from sqlrules.counting.batch import offsets_of
from sqlrules.findings.pairs import ComparedPairs

# An item joins if its mean phi with the members is this share of the seed's own...
_JOINS = 0.5
# ...or less, if it has no much better partner elsewhere. A best seller's phi is low with anything rare.
_JOINS_IF_AT_HOME, _AT_HOME = 0.15, 0.6
# A group whose mean phi with an earlier theme is this share of its own tells that story again.
_RETELLS = 0.3
_MEMBERS_THAT_RANK = 6  # more would put a sprawling theme above a sharp one
_LEAST_GROWN = 100


@dataclass(frozen=True)
class Theme:
    members: Longs  # ids, the most central first
    first_pair: int  # the place of its first two among the pairs
    evidence: float


class PairGraph:
    """Items, linked where their pair is significant."""

    def __init__(self, pairs: ComparedPairs, item_counts: Floats, baskets: Longs) -> None:
        excess, variances = pairs.counts - pairs.expected, item_counts * (1 - item_counts / np.maximum(1, baskets))
        self._pairs = pairs
        self._phi = excess / np.sqrt(np.maximum(variances[pairs.items] * variances[pairs.others], 1))
        self._deviance = pairs.counts * np.log(pairs.counts / np.maximum(pairs.expected, 1e-9)) - excess
        # Each link in both directions, by item and then by neighbour.
        items, neighbours = np.append(pairs.items, pairs.others), np.append(pairs.others, pairs.items)
        order = np.argsort(items.astype(np.int64) << 32 | neighbours)
        self._offsets = offsets_of(np.bincount(items, minlength=len(item_counts)))
        self._neighbours, self._links = neighbours[order], order % max(1, len(pairs.items))
        self._best_phi = np.zeros(len(item_counts))
        np.maximum.at(self._best_phi, items, np.tile(self._phi, 2))
        self._is_used = np.zeros(len(item_counts), bool)
        self._theme_of = np.full(len(item_counts), -1)

    def grow_themes(self, places: Longs, n: int) -> list[Theme]:
        """Enough to choose `n` from, the strongest first. `places` are those of one segment's pairs."""
        themes: list[Theme] = []
        for seed in self._seeds(places):
            members = self._grow(seed)
            links = np.array([self._links_to(member, members) for member in members])
            phi = np.where(links >= 0, self._phi[links], 0)
            if self._closeness_to_earlier(members, themes) < _RETELLS * phi.sum() / (len(members) - 1) / len(members):
                self._theme_of[members] = len(themes)
                themes.append(self._described(members, links, phi))
            if len(themes) == max(_LEAST_GROWN, 2 * n):
                break
        return sorted(themes, key=lambda theme: -theme.evidence)

    def _seeds(self, places: Longs) -> Iterator[int]:
        items, others = self._pairs.items, self._pairs.others
        for place in places[np.lexsort((others[places], items[places], -self._deviance[places]))].tolist():
            if not (self._is_used[items[place]] or self._is_used[others[place]]):
                yield place

    def _grow(self, seed: int) -> Longs:
        joining = [self._pairs.items[seed], self._pairs.others[seed]]
        candidates = np.union1d(*(self._neighbours[self._span(item)] for item in joining))
        members: list[int] = []
        summed_phi, linked = np.zeros((2, len(candidates)))
        while joining:
            members.append(item := joining.pop())
            self._is_used[item] = True
            links = self._links_to(item, candidates)
            summed_phi, linked = summed_phi + np.where(links >= 0, self._phi[links], 0), linked + (links >= 0)
            pull = summed_phi / len(members)
            least = np.where(pull >= _AT_HOME * self._best_phi[candidates], _JOINS_IF_AT_HOME, _JOINS) * self._phi[seed]
            may_join = ~self._is_used[candidates] & (2 * linked > len(members)) & (pull >= least)
            if not joining and may_join.any():
                joining.append(candidates[np.argmax(pull * may_join)])
        return np.sort(members)

    def _closeness_to_earlier(self, members: Longs, earlier: list[Theme]) -> float:
        """The highest mean phi between some items and those of one earlier theme."""
        spans = np.concatenate([np.arange(span.start, span.stop) for span in map(self._span, members)])
        sums = np.bincount(self._theme_of[self._neighbours[spans]] + 1, self._phi[self._links[spans]], len(earlier) + 1)
        return float(np.max(sums[1:] / [len(theme.members) for theme in earlier], initial=0) / len(members))

    def _described(self, members: Longs, links: Longs, phi: Floats) -> Theme:
        first, *others = np.argsort(-phi.sum(axis=1), kind="stable")
        second = next(other for other in others if links[first, other] >= 0)
        order = [first, second, *(other for other in others if other != second)]
        strongest = np.where(links >= 0, self._deviance[links], 0).max(axis=1)
        return Theme(members[order], links[first, second], np.sort(strongest)[-_MEMBERS_THAT_RANK:].sum())

    def _links_to(self, item: int, others: Longs) -> Longs:
        """The place of an item's pair with each of some others, or -1."""
        neighbours, links = self._neighbours[self._span(item)], self._links[self._span(item)]
        places = np.searchsorted(neighbours[:-1], others)
        return np.where(neighbours[places] == others, links[places], -1)

    def _span(self, item: int) -> slice:
        return slice(self._offsets[item], self._offsets[item + 1])

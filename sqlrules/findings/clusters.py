"""Growing themes in the graph of significant pairs.

The pair with the most evidence is a seed. It grows by the item that goes best with all its members, until none goes
well enough. Then the best pair of unused items is the next seed.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sqlrules.chance.fisher import deviance
from sqlrules.compiled import Floats, Ints, Longs
from sqlrules.counting.batch import IdLists
from sqlrules.findings.pairs import ComparedPairs

# An item joins if its mean phi with the members is this share of the seed's phi.
_JOINS = 0.5
# A lower share will do if the item has no much better partner elsewhere. A best seller's phi is low with any rare item.
_JOINS_IF_AT_HOME, _AT_HOME = 0.15, 0.6
# A group is dropped as a repeat if its mean phi with an earlier theme is this share of its own mean phi.
_RETELLS = 0.3
_MEMBERS_THAT_RANK = 6  # Ranking by more members would put a sprawling theme above a sharp one.
_LEAST_GROWN = 100
_SEEDS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Theme:
    """A group of items that sell together. `evidence` ranks it among the themes of its segment."""

    members: Longs  # These are item ids, the most central first.
    first_pair: int  # This is the index, among the pairs, of the pair of its first two members.
    evidence: float


class PairGraph:
    """A graph of items, which are linked where their pair is significant among one item's pairs.

    A link is sure if it is significant among all pairs. A seed is a sure link, and each member of a theme has a sure
    link to another.
    """

    def __init__(self, pairs: ComparedPairs, is_sure: NDArray[np.bool_], item_counts: Floats, baskets: Longs) -> None:
        spreads = np.sqrt(item_counts * (1 - item_counts / np.maximum(1, baskets)))
        phi = (pairs.counts - pairs.expected) / np.maximum(spreads[pairs.items] * spreads[pairs.others], 1)
        self._pairs = pairs
        # These arrays are indexed by link. Their last entry stands for "no link", whose index is -1.
        self._phi, self._is_sure = np.append(phi, 0), np.append(is_sure, False)
        self._deviance = np.append(deviance(pairs.counts, pairs.expected), 0)
        # These arrays are indexed by item id.
        self._as_item = IdLists.of_places(pairs.items, len(item_counts))
        self._as_other = IdLists.of_places(pairs.others, len(item_counts))
        self._best_phi = np.zeros(len(item_counts))
        np.maximum.at(self._best_phi, pairs.items, phi)
        np.maximum.at(self._best_phi, pairs.others, phi)
        self._is_used = np.zeros(len(item_counts), bool)
        self._theme_of = np.full(len(item_counts), -1)
        self._link_to = np.full(len(item_counts), -1)
        self._neighbours = lru_cache(maxsize=256)(self._find_neighbours)

    def grow_themes(self, places: Longs, n: int) -> list[Theme]:
        """Grow enough themes to choose `n` from, the strongest first. `places` index one segment's sure links."""
        themes: list[Theme] = []
        for seed in self._seeds(places):
            members = self._grow(seed)
            links = np.array([self._links_to(member, members) for member in members])
            phi = self._phi[links]
            if self._closeness_to_earlier(members, themes) < _RETELLS * phi.sum() / (len(members) - 1) / len(members):
                self._theme_of[members] = len(themes)
                themes.append(self._described(members, links, phi))
            if len(themes) == max(_LEAST_GROWN, 2 * n):
                break
        return sorted(themes, key=lambda theme: -theme.evidence)

    def _seeds(self, places: Longs) -> Iterator[int]:
        """Yield the links of two unused items, the most evidence first. Few are needed, so few are sorted at a time."""
        items, others, is_used = self._pairs.items, self._pairs.others, self._is_used
        while len(places):
            evidence, weaker = self._deviance[places], max(0, len(places) - _SEEDS_AT_ONCE)
            is_next = evidence >= np.partition(evidence, weaker)[weaker]
            best, places = places[is_next], places[~is_next]
            for place in best[np.lexsort((others[best], items[best], -evidence[is_next]))].tolist():
                if not (is_used[items[place]] or is_used[others[place]]):
                    yield place
            places = places[~(is_used[items[places]] | is_used[others[places]])]

    def _grow(self, seed: int) -> Longs:
        """Add items to a seed until none goes well enough with the members, and return the members' ids."""
        joining = [self._pairs.items[seed], self._pairs.others[seed]]
        neighbours, links = map(np.concatenate, zip(*map(self._neighbours, joining), strict=True))
        near = neighbours[self._phi[links] >= _JOINS_IF_AT_HOME * self._phi[seed]]
        candidates = np.array(sorted(set(near.tolist())), np.int64)
        members: list[int] = []
        summed_phi, linked, surely_linked = np.zeros((3, len(candidates)))
        while joining:
            members.append(item := joining.pop())
            self._is_used[item] = True
            links = self._links_to(item, candidates)
            summed_phi += self._phi[links]
            linked += links >= 0
            surely_linked += self._is_sure[links]
            pull = summed_phi / len(members)
            least = np.where(pull >= _AT_HOME * self._best_phi[candidates], _JOINS_IF_AT_HOME, _JOINS) * self._phi[seed]
            may_join = ~self._is_used[candidates] & (2 * linked > len(members)) & (surely_linked > 0) & (pull >= least)
            if not joining and may_join.any():
                joining.append(candidates[np.argmax(pull * may_join)])
        return np.sort(members)

    def _closeness_to_earlier(self, members: Longs, earlier: list[Theme]) -> float:
        """Return the highest mean phi between these members and those of any one earlier theme."""
        neighbours, links = map(np.concatenate, zip(*map(self._neighbours, members), strict=True))
        sums = np.bincount(self._theme_of[neighbours] + 1, self._phi[links], len(earlier) + 1)
        return float(np.max(sums[1:] / [len(theme.members) for theme in earlier], initial=0) / len(members))

    def _described(self, members: Longs, links: Longs, phi: Floats) -> Theme:
        first, *others = np.argsort(-phi.sum(axis=1), kind="stable")
        second = next(other for other in others if self._is_sure[links[first, other]])
        order = [first, second, *(other for other in others if other != second)]
        strongest = self._deviance[links].max(axis=1)
        return Theme(members[order], links[first, second], np.sort(strongest)[-_MEMBERS_THAT_RANK:].sum())

    def _find_neighbours(self, item: int) -> tuple[Ints, Ints]:
        """Return the items that are linked with `item`, and the indexes of those links."""
        as_item, as_other = self._as_item.at(item), self._as_other.at(item)
        return np.append(self._pairs.others[as_item], self._pairs.items[as_other]), np.append(as_item, as_other)

    def _links_to(self, item: int, others: Longs) -> Longs:
        """Return the index of the link from `item` to each of `others`, or -1 where there is none."""
        neighbours, links = self._neighbours(item)
        self._link_to[neighbours] = links
        found = self._link_to[others]
        self._link_to[neighbours] = -1
        return found

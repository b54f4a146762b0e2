"""Each basket's best offers, from the antecedents that it holds.

A basket meets hundreds of offers and keeps a few. A flat array sums them many times as fast as a GROUP BY.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Floats, Ints, kernel, signed, step
from sqlrules.counting.batch import IdLists
from sqlrules.db.arrow import table_of, to_numpy

_ROWS_AT_ONCE = 1 << 19
_NOT_MET, _HELD = 2**31 - 1, -1  # in place of an item's best offer


class Offers(NamedTuple):
    """What the antecedents offer. Offers are numbered best first."""

    by_node: IdLists
    ids: Ints
    rule_nos: Ints
    scores: Floats


class _Ranking(NamedTuple):
    n: int
    sums_scores: bool
    by_score: bool  # or else by the best offer


class _Candidates(NamedTuple):
    """The items that one basket could be offered. Each has its best offer and the sum of its scores, by id."""

    best: Ints
    scores: Floats
    met: Ints  # the ids, and later a heap of them


class _Chosen(NamedTuple):
    baskets: Ints
    ranks: Ints
    offers: Ints
    scores: Floats


@dataclass(frozen=True)
class OfferChooser:
    offers: Offers
    items: int
    ranking: _Ranking

    @classmethod
    def of(cls, offers: pa.Table, nodes: int, items: int, n: int, is_scored: bool, by_score: bool) -> "OfferChooser":
        """From the rows of `offers` in sql/recommending/recommend_all.sql. Nodes and ids count from 1."""
        node, ids, rule_nos, scores = map(to_numpy, offers.columns)
        indexed = Offers(IdLists.of_places(node, nodes + 1), ids, rule_nos, scores)
        return cls(indexed, items + 1, _Ranking(min(n, items), is_scored, by_score))

    def choose(self, hits: pa.Table, lines: pa.Table) -> Iterator[pa.Table]:
        """From (basket_no, node) and (basket_no, id), at least one table of (basket_no, id, rank, rule_no, score)."""
        numbers = to_numpy(lines["basket_no"])
        first, stop = (numbers.min(), numbers.max() + 1) if len(numbers) else (0, 0)
        antecedents, held = (_by_basket(rows, first, stop) for rows in (hits, lines))
        candidates = _Candidates(
            np.full(self.items, _NOT_MET, np.int32), np.zeros(self.items), np.empty(self.items, np.int32)
        )
        done, room = 0, _ROWS_AT_ONCE + self.items
        while True:
            baskets, ranks, offers = np.empty((3, room), np.int32)
            chosen = _Chosen(baskets, ranks, offers, np.empty(room))
            done, rows = _choose(self.offers, self.ranking, antecedents, held, done, candidates, chosen)
            yield table_of(
                {
                    "basket_no": baskets[:rows] + np.int64(first),
                    "id": self.offers.ids[offers[:rows]],
                    "rank": ranks[:rows],
                    "rule_no": self.offers.rule_nos[offers[:rows]],
                    "score": chosen.scores[:rows],
                }
            )
            if done == stop - first:
                return


def _by_basket(rows: pa.Table, first: int, stop: int) -> IdLists:
    numbers, values = map(to_numpy, rows.columns)
    places = IdLists.of_places(numbers - first, stop - first)
    return IdLists(places.offsets, values[places.ids])


@kernel
def _choose(
    offers: Offers,
    ranking: _Ranking,
    antecedents: IdLists,
    held: IdLists,
    basket: int,
    candidates: _Candidates,
    chosen: _Chosen,
) -> tuple[int, int]:
    """Go on from a basket until `chosen` is full. Gives the next basket, and the rows that were made."""
    rows, heap = 0, candidates.met
    while basket < len(held.offsets) - 1 and rows + ranking.n <= len(chosen.offers):
        own = held.ids[held.offsets[basket] : held.offsets[basket + 1]]
        nodes = antecedents.ids[antecedents.offsets[basket] : antecedents.offsets[basket + 1]]
        for item in own:
            candidates.best[item] = _HELD
        # Without scores to sum, an offer further down its antecedent's list comes after n that the basket lacks.
        met = _meet_offers(offers, nodes, len(offers.ids) if ranking.sums_scores else ranking.n + len(own), candidates)
        for place in range(met // 2 - 1, -1, -1):
            _sift_down(candidates, ranking.by_score, place, met)
        for rank in range(1, min(ranking.n, met) + 1):
            item, last = heap[0], met - rank
            chosen.baskets[rows], chosen.ranks[rows] = basket, rank
            chosen.offers[rows], chosen.scores[rows] = candidates.best[item], candidates.scores[item]
            heap[0], heap[last], rows = heap[last], item, rows + 1
            _sift_down(candidates, ranking.by_score, signed(0), last)
        for item in heap[:met]:
            candidates.best[item], candidates.scores[item] = _NOT_MET, 0
        for item in own:
            candidates.best[item], candidates.scores[item] = _NOT_MET, 0
        basket += 1
    return basket, rows


@step
def _meet_offers(offers: Offers, nodes: Ints, depth: int, candidates: _Candidates) -> int:
    """Gives how many items were met that the basket does not hold."""
    met = 0
    for node in nodes:
        first, stop = offers.by_node.offsets[node], offers.by_node.offsets[node + 1]
        for offer in offers.by_node.ids[first : min(stop, first + depth)]:
            item = offers.ids[offer]
            candidates.met[met] = item
            met += candidates.best[item] == _NOT_MET
            candidates.best[item] = min(candidates.best[item], offer)
            candidates.scores[item] += offers.scores[offer]
    return met


@step
def _sift_down(candidates: _Candidates, by_score: bool, place: int, size: int) -> None:
    heap = candidates.met
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and _is_better(candidates, by_score, heap[child + 1], heap[child])
        if not _is_better(candidates, by_score, heap[child], heap[place]):
            return
        heap[place], heap[child], place = heap[child], heap[place], child


@step
def _is_better(candidates: _Candidates, by_score: bool, item: int, other: int) -> bool:
    if by_score and candidates.scores[item] != candidates.scores[other]:
        return bool(candidates.scores[item] > candidates.scores[other])
    return bool(candidates.best[item] < candidates.best[other])

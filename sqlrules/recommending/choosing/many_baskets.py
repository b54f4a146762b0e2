"""Choosing the best offers of many baskets at once, from the antecedents that SQL has found in them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Floats, Ints, Longs, Records, kernel, signed
from sqlrules.counting.batch import IdLists
from sqlrules.db.arrow import table_of, to_numpy
from sqlrules.recommending.choosing.best_offers import OFFER, hold, meet_offers, new_tally, pick_best, records

_ROWS_AT_ONCE = 1 << 19


class _OffersByNode(NamedTuple):
    """The offers of each antecedent, best first. Those of a node of the trie start at its offset."""

    offsets: Longs
    offers: Records


class _Ranking(NamedTuple):
    """How many offers a basket gets, whether rules have scores to sum, and whether that sum ranks the offers."""

    n: int
    sums_scores: bool
    by_score: bool


class _Chosen(NamedTuple):
    """The columns into which the kernel writes a row for each chosen offer."""

    baskets: Ints
    ranks: Ints
    priorities: Ints
    scores: Floats


@dataclass(frozen=True)
class OfferChooser:
    """The offers of all rules, indexed for choosing. `ids` and `rule_nos` are looked up by an offer's priority."""

    by_node: _OffersByNode
    ids: Ints
    rule_nos: Ints
    items: int
    ranking: _Ranking

    @classmethod
    def of(cls, offers: pa.Table, nodes: int, items: int, n: int, is_scored: bool, by_score: bool) -> "OfferChooser":
        """Index the rows of `offers` in sql/recommending/recommend_all.sql. Nodes and ids count from 1."""
        node, ids, rule_nos, scores = map(to_numpy, offers.columns)
        offsets, priorities = IdLists.of_places(node, nodes + 1)
        indexed = records(OFFER, {"id": ids[priorities], "priority": priorities, "score": scores[priorities]})
        ranking = _Ranking(min(n, items), is_scored, by_score)
        return cls(_OffersByNode(offsets, indexed), ids, rule_nos, items + 1, ranking)

    def choose(self, hits: pa.Table, lines: pa.Table) -> Iterator[pa.Table]:
        """Yield the baskets' best offers, in at least one table of (basket_no, id, rank, rule_no, score).

        `hits` has the antecedents that they hold, as (basket_no, node), and `lines` their items, as (basket_no, id).
        """
        numbers = to_numpy(lines["basket_no"])
        first, stop = (numbers.min(), numbers.max() + 1) if len(numbers) else (0, 0)
        antecedents, held = (_by_basket(rows, first, stop) for rows in (hits, lines))
        done, room, tally = 0, _ROWS_AT_ONCE + self.items, new_tally(self.items)
        while True:
            baskets, ranks, priorities = np.empty((3, room), np.int32)
            chosen = _Chosen(baskets, ranks, priorities, np.empty(room))
            done, rows = _choose(self.by_node, self.ranking, antecedents, held, done, tally, chosen)
            yield table_of(
                {
                    "basket_no": baskets[:rows] + np.int64(first),
                    "id": self.ids[priorities[:rows]],
                    "rank": ranks[:rows],
                    "rule_no": self.rule_nos[priorities[:rows]],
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
    by_node: _OffersByNode,
    ranking: _Ranking,
    antecedents: IdLists,
    held: IdLists,
    basket: int,
    tally: Records,
    chosen: _Chosen,
) -> tuple[int, int]:
    """Choose offers from `basket` on, until `chosen` is full. Return the next basket and the number of rows written."""
    rows = 0
    while basket < len(held.offsets) - 1 and rows + ranking.n <= len(chosen.ranks):
        own, met = held.ids[held.offsets[basket] : held.offsets[basket + 1]], signed(0)
        for item in own:
            met = hold(item, tally, met)
        # Without scores to sum, an offer further down its antecedent's list comes after n that the basket lacks.
        depth = len(by_node.offers) if ranking.sums_scores else ranking.n + len(own)
        for node in antecedents.ids[antecedents.offsets[basket] : antecedents.offsets[basket + 1]]:
            first, end = by_node.offsets[node], by_node.offsets[node + 1]
            met = meet_offers(by_node.offers, first, min(end, first + depth), tally, met)
        for place in range(pick_best(tally, met, ranking.n, ranking.by_score)):
            chosen.baskets[rows], chosen.ranks[rows] = basket, place + 1
            chosen.priorities[rows], chosen.scores[rows] = tally[place]["top_priority"], tally[place]["top_sum"]
            rows += 1
        basket += 1
    return basket, rows

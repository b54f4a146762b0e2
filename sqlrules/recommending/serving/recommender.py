"""`Recommender`: the object that serves."""

from collections import namedtuple
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from sqlrules import checks
from sqlrules.compiled import Floats, Longs, Records
from sqlrules.errors import SqlRulesError
from sqlrules.recommending.offering import EVERY_SEGMENT, ranking, unknown_segment
from sqlrules.recommending.serving.lookup import Lookup
from sqlrules.recommending.serving.matching import OFFER, best_offers, new_tally, records

Offer: TypeAlias = Any  # a named tuple, whose fields are the columns of `Result.recommend`

OFFER_COLUMNS = ("segment", "item", "label", "rank", "confidence", "lift", "rule_id", "score")
RULE = np.dtype([("id", np.int64), ("confidence", np.float64), ("lift", np.float64), ("rule_id", np.int64)])


class MinedSegment(NamedTuple):
    value: object
    ids: Lookup  # an item's own id
    lineages: Lookup  # that, and the ids of its ancestors
    best_sellers: list[int]


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """The rules of a result, in memory. It holds no file or connection, is safe across threads, and pickles."""

    _columns: tuple[str, ...]  # those of OFFER_COLUMNS that the result has
    _segments: list[MinedSegment]
    _segment_numbers: Lookup | None
    _items: list[tuple[object, str | None]]  # by id, each with its label
    _edges: Records
    # By offer:
    _rules: Records  # of RULE
    _measures: Mapping[str, Floats]  # each that the rules can be ranked by
    _tie_breaks: Longs

    _ranked: dict[str, Records] = field(default_factory=dict)  # the offers, for each ranking that has been asked for
    _idle_tallies: list[Records] = field(default_factory=list)  # a call takes one for itself, and puts it back

    def __repr__(self) -> str:
        return f"<sqlrules.Recommender of {len(self._items) - 1:,} items>"

    def recommend(
        self,
        cart: Iterable[Any],
        n: int = 5,
        *,
        rank_by: str | None = None,
        segment: Any = EVERY_SEGMENT,
        fill: bool = False,
        only: Iterable[Any] | None = None,
    ) -> list[Offer]:
        """The offers of `Result.recommend`, as named tuples. `only` is a list here, as there is no database to ask."""
        n, rank_by, fill = checks.whole("n", n), ranking(self._measures, rank_by), checks.flag("fill", fill)
        cart, only = checks.several(cart), None if only is None else self._listed(only)
        kind, picked, items = _offer_type(self._columns), self._picked, self._items
        offers = []
        for value, ids, lineages, best_sellers in self._chosen(segment):
            held = set(lineages.find("cart", cart))
            allowed = None if only is None else set(ids.find("only", only))
            best = self._by_rules(held, n if allowed is None else len(items), rank_by)
            if allowed is not None:
                best = [offer for offer in best if offer[0] in allowed][:n]
            if fill and len(best) < n:
                held.update(offer[0] for offer in best)
                spare = (item for item in best_sellers if item not in held and (allowed is None or item in allowed))
                best += [(item, None, None, None, None) for item in islice(spare, n - len(best))]
            for rank, (item, confidence, lift, rule_id, score) in enumerate(best, 1):
                row = value, *items[item], rank, confidence, lift, rule_id, score
                offers.append(tuple.__new__(kind, picked(row)))
        return offers

    def _by_rules(self, held: set[int], n: int, rank_by: str) -> list[tuple[Any, ...]]:
        """The fields of RULE, and the score, of each of the best offers."""
        if rank_by not in self._ranked:  # two threads would at worst both work it out
            priorities = np.argsort(np.lexsort((self._tie_breaks, -self._measures[rank_by])))
            self._ranked[rank_by] = records(OFFER, {"id": self._rules["id"], "priority": priorities, **self._measures})
        try:
            tally = self._idle_tallies.pop()
        except IndexError:
            tally = new_tally(len(self._items))
        tally["cart"][: len(held)] = sorted(held)
        found = best_offers(self._edges, self._ranked[rank_by], tally, len(held), n, rank_by == "score")
        offers, sums = tally["top_offer"][:found].tolist(), tally["top_sum"][:found].tolist()
        self._idle_tallies.append(tally)
        return [(*self._rules.item(offer), total) for offer, total in zip(offers, sums, strict=True)]

    def __getstate__(self) -> dict[str, Any]:
        """Another thread may be at work in a tally while it is being copied."""
        return vars(self) | {"_idle_tallies": [], "_ranked": {}}

    @cached_property
    def _picked(self) -> Any:
        return itemgetter(*map(OFFER_COLUMNS.index, self._columns))

    def _chosen(self, segment: object) -> list[MinedSegment]:
        if segment is EVERY_SEGMENT or (segment is None and self._segment_numbers is None):
            return self._segments
        if self._segment_numbers is None:
            raise unknown_segment(segment, None)
        if segment is None:
            chosen = [each for each in self._segments[-1:] if each.value is None]
        else:
            chosen = [self._segments[number] for number in self._segment_numbers.find("segment", [segment])[:1]]
        if not chosen:
            raise unknown_segment(segment, [each.value for each in self._segments])
        return chosen

    def _listed(self, only: object) -> tuple[object, ...]:
        is_item = isinstance(only, str) and any(each.ids.find("only", [only]) for each in self._segments)
        if not is_item and (isinstance(only, str) or hasattr(only, "columns")):
            raise SqlRulesError("In memory, only is a list of items. Give a table or query to recommender(only=...).")
        return checks.several(only)


@cache
def _offer_type(columns: tuple[str, ...]) -> Any:
    def reduce(offer: Offer) -> object:
        return _offer, (columns, tuple(offer))  # pickle cannot find this type by its name

    return type("Offer", (namedtuple("Offer", columns),), {"__slots__": (), "__reduce__": reduce})


def _offer(columns: tuple[str, ...], values: tuple[object, ...]) -> Offer:
    return _offer_type(columns)._make(values)

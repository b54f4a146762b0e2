"""`Recommender`: the object that answers carts from rules in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from sqlrules import checks
from sqlrules.compiled import Floats, Longs, Records
from sqlrules.errors import SqlRulesError
from sqlrules.help import documented
from sqlrules.options.arguments import OF_OFFERS, SEGMENT_OF_CART, Ranking
from sqlrules.options.declaration import Group, Option
from sqlrules.recommending.choosing.best_offers import OFFER, new_tally, records
from sqlrules.recommending.choosing.one_cart import WALK_FIELDS, serve_cart
from sqlrules.recommending.offering import EVERY_SEGMENT, ranking, unknown_segment
from sqlrules.recommending.serving.lookup import Lookup
from sqlrules.recommending.serving.offer import OFFER_COLUMNS, Offer, offer_type

# A recommender keeps these facts about each offer: its item, and its rule's measures and key.
RULE = np.dtype([("id", np.int64), ("confidence", np.float64), ("lift", np.float64), ("rule_id", np.int64)])


class MinedSegment(NamedTuple):
    """One segment's value, its items, and the ids of its best sellers in order."""

    value: object
    ids: Lookup  # This finds an item's own id.
    lineages: Lookup  # This finds the ids of an item and of its ancestors.
    best_sellers: list[int]


@dataclass(frozen=True, eq=False, repr=False)
class Recommender:
    """A result's rules in memory, to serve one cart after another. `Result.recommender` makes one.

    A recommender holds no file or connection, is safe across threads, and pickles.
    """

    _columns: tuple[str, ...]  # These are the OFFER_COLUMNS that the result has.
    _segments: list[MinedSegment]
    _segment_numbers: Lookup | None
    _items: list[tuple[object, str | None]]  # Each id has its item and that item's label.
    _edges: Records
    # The next three fields have an entry for each offer, in the order of the trie's nodes.
    _rules: Records  # These are RULE records.
    _measures: Mapping[str, Floats]  # These are the measures that the rules can be ranked by.
    _tie_breaks: Longs

    # Each ranking that has been asked for has its OFFER records, and the RULE records in order of priority.
    _ranked: dict[str, tuple[Records, Records]] = field(default_factory=dict)
    _idle_tallies: list[Records] = field(default_factory=list)  # A call takes a tally for itself, and puts it back.

    def __repr__(self) -> str:
        return f"<sqlrules.Recommender of {len(self._items) - 1:,} items>"

    @documented(
        OF_OFFERS,
        segment=SEGMENT_OF_CART,
        only=Option(
            checks.items,
            Group.QUESTION,
            "A list of the items that may be offered, such as those in stock. Give a table or a query to "
            "`Result.recommender` instead.",
        ),
    )
    def recommend(
        self,
        cart: Iterable[Any],
        n: int = 5,
        *,
        rank_by: Ranking | None = None,
        segment: Any = EVERY_SEGMENT,
        fill: bool = False,
        only: Iterable[Any] | None = None,
    ) -> list[Offer]:
        """Offer one cart the best `n` items that it lacks, as `Result.recommend` does, but without a database.

        A rule applies if the cart holds all of its left side. An item that the mined data never had is ignored.

        Returns
        -------
        list of Offer
            A named tuple for each offer, best first: `item`, `rank`, and its best rule's `confidence`, `lift` and
            `rule_id`. It has `segment`, `label` and `score` too, where the result does.

        Examples
        --------
        >>> import sqlrules
        >>> feed = sqlrules.bought_together(":memory:", [["gin", "tonic"], ["gin", "tonic"], ["gin", "limes"]])
        >>> recommender = feed.recommender()
        >>> [(offer.rank, offer.item) for offer in recommender.recommend(["gin"])]
        [(1, 'tonic'), (2, 'limes')]
        >>> [offer.item for offer in recommender.recommend(["gin"], only=["limes", "tea"])]
        ['limes']
        """
        n, measure, fill = checks.whole("n", n), ranking(self._measures, rank_by), checks.flag("fill", fill)
        cart, only = checks.several(cart), None if only is None else self._listed(only)
        kind, picked, items = offer_type(self._columns), self._picked, self._items
        offers = []
        for value, ids, lineages, best_sellers in self._chosen(segment):
            held = set(lineages.find("cart", cart))
            allowed = None if only is None else set(ids.find("only", only))
            best = self._by_rules(held, n if allowed is None else len(items), measure)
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
        """Return the best `n` offers for the held ids, each as the fields of RULE followed by the summed score."""
        if rank_by not in self._ranked:  # No lock is needed: at worst, two threads both compute the ranking.
            best_first = np.lexsort((self._tie_breaks, -self._measures[rank_by]))
            columns = {"id": self._rules["id"], "priority": np.argsort(best_first), **self._measures}
            self._ranked[rank_by] = records(OFFER, columns), self._rules[best_first]
        offers, rules = self._ranked[rank_by]
        try:
            tally = self._idle_tallies.pop()
        except IndexError:
            tally = new_tally(len(self._items), *WALK_FIELDS)
        tally["cart"][: len(held)] = sorted(held)
        found = serve_cart(self._edges, offers, tally, len(held), n, rank_by == "score")
        priorities, sums = tally["top_priority"][:found].tolist(), tally["top_sum"][:found].tolist()
        self._idle_tallies.append(tally)
        return [(*rules.item(priority), total) for priority, total in zip(priorities, sums, strict=True)]

    def __getstate__(self) -> dict[str, Any]:
        """Leave the caches out of a pickle, since another thread may change them while they are copied."""
        return vars(self) | {"_idle_tallies": [], "_ranked": {}}

    @cached_property
    def _picked(self) -> Any:
        """Return a function that picks this result's columns from a row of all OFFER_COLUMNS."""
        return itemgetter(*map(OFFER_COLUMNS.index, self._columns))

    def _chosen(self, segment: object) -> list[MinedSegment]:
        """Return the segments that a caller asked for. Refuse one that was not mined."""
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
        """Return `only` as a tuple of items. Refuse a table or a query, which would need a database."""
        is_item = isinstance(only, str) and any(each.ids.find("only", [only]) for each in self._segments)
        if not is_item and (isinstance(only, str) or hasattr(only, "columns")):
            raise SqlRulesError("In memory, only is a list of items. Give a table or query to recommender(only=...).")
        return checks.several(only)

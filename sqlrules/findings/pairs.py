"""Pairs of items against chance: the stage that themes and substitutes share."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.chance import significance
from sqlrules.chance.baseline import Baseline
from sqlrules.chance.fisher import deviance
from sqlrules.compiled import Floats, Ints, Longs
from sqlrules.counting.integer_baskets import RemainingBaskets
from sqlrules.counting.pairs import refuse_giant_baskets
from sqlrules.db.arrow import table_of, to_numpy
from sqlrules.db.render import SqlFile, Table
from sqlrules.db.session import Session
from sqlrules.options.mining import PairOptions
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions
from sqlrules.transactions.items import all_items

SQL = SqlFile("findings/pairs")

# A finding must beat chance by this factor. In a large shop, even the model's own error is significant.
_MARGIN = 1.1
LEAST_COUNT = 3  # No rarer pair can be significant.


class ComparedPairs(NamedTuple):
    """Pairs of item ids, each with its count and the count that chance would give it."""

    items: NDArray[Any]
    others: NDArray[Any]
    counts: Floats
    expected: Floats

    def where(self, chosen: NDArray[Any]) -> "ComparedPairs":
        return ComparedPairs(*(column[chosen] for column in self))


class PairTests:
    """The baskets of a source, with all that is needed to judge any pair of their items."""

    def __init__(
        self, session: Session, transactions: Transactions, constraints: ItemConstraints, options: PairOptions
    ) -> None:
        self.session = session
        self.items = all_items(session, transactions)
        self.is_excluded = constraints.lists("exclude", otherwise=False)
        self.baskets = transactions.integer_baskets(self.items)
        self.baskets.hold_in_memory()
        self._baseline = Baseline(self.baskets, even_for_one_size=options.baseline == "size")
        is_plain = significance.is_plain(options.baseline, options.shape)
        self._max_p = options.max_p
        totals = session.arrow(SQL.query("segment_baskets", segments=transactions.statistics.segments)).column(0)
        # These arrays are indexed by item id.
        self.item_counts = self._baseline.item_counts.astype(float)
        self.segment_of = self.baskets.segment_of
        self.segment_baskets: Longs = to_numpy(totals)[self.segment_of]
        self.size_counts = self._baseline.counts_size(self.segment_of, self.segment_baskets) & (not is_plain)

    def commonest_first(self, least: int) -> Longs:
        """Return the ids of the items that reach a count and are not excluded, by segment and commonest first."""
        usable = self.session.arrow(SQL.query("usable_items", items=self.items, is_excluded=self.is_excluded))
        ids = to_numpy(usable.column(0)).astype(np.int64)
        ids = ids[self.item_counts[ids] >= least]
        return ids[np.lexsort((-self.item_counts[ids], self.segment_of[ids]))]

    def refuse_giant_baskets(self) -> None:
        """Stop before any pair is counted if a few baskets hold too many."""
        refuse_giant_baskets(self.baskets, self.commonest_first(LEAST_COUNT), LEAST_COUNT)

    def expected(self, items: Longs | Ints, others: Longs | Ints) -> Floats:
        """Return each pair's expected count, by the baseline that applies in its segment."""
        if self.size_counts[1:].all():
            return self._baseline.of_pairs(items, others)
        return np.where(self.size_counts[items], self._baseline.of_pairs(items, others), self._plain(items, others))

    def without(self, ids: Longs, pairs: ComparedPairs, lines: Floats) -> tuple[ComparedPairs, NDArray[np.bool_]]:
        """Fit chance again without the items `ids`. Return the pairs with new expected counts, and which to trust.

        `lines` counts the lines of the finding that each pair stands for. A new expected count is not trusted if those
        are half or more of the remaining lines, or if the segment uses the plain baseline.
        """
        rest = Baseline(RemainingBaskets(self.baskets, ids), even_for_one_size=True)
        lines_left = np.bincount(self.segment_of, rest.item_counts)[self.segment_of[pairs.items]]
        can_tell = self.size_counts[pairs.items] & (2 * lines < lines_left)
        return pairs._replace(expected=rest.of_pairs(pairs.items, pairs.others)), can_tell

    def more_than_chance(self, pairs: ComparedPairs, tests: Floats) -> NDArray[np.bool_]:
        """Tell which pairs are significantly commoner than chance, given how many were tested in each segment.

        A pair must beat the plain baseline too. A carrier bag is added to a basket and crowds nothing out, which the
        size baseline would take for a liking for everything.
        """
        expected = np.maximum(pairs.expected, self._plain(pairs.items, pairs.others))
        pairs, levels = pairs._replace(expected=expected * _MARGIN), self._log_levels(pairs, tests)
        is_more = pairs.counts > pairs.expected
        passes = is_more & (deviance(pairs.counts, pairs.expected) >= -levels)
        open_ = np.flatnonzero(is_more & ~passes)
        passes[open_] = self._log_p(significance.log_p_of_more, pairs.where(open_), levels[open_]) <= levels[open_]
        return passes

    def less_than_chance(self, pairs: ComparedPairs, tests: Floats) -> NDArray[np.bool_]:
        """Tell which pairs are significantly rarer than chance, given how many were tested in each segment."""
        pairs, levels = pairs._replace(expected=pairs.expected / _MARGIN), self._log_levels(pairs, tests)
        return (pairs.counts < pairs.expected) & (self._log_p(significance.log_p_of_fewer, pairs, levels) <= levels)

    def register(self, pairs: ComparedPairs, log_p: Callable[..., Floats], **further: NDArray[Any]) -> Table:
        """Return the pairs as a table, with their p-values and any further columns.

        Columns: id, other_id, count, item_count, other_count, expected_count, p_value.
        """
        columns = {
            "id": pairs.items,
            "other_id": pairs.others,
            "count": pairs.counts.astype(np.int64),
            "item_count": self.item_counts[pairs.items].astype(np.int64),
            "other_count": self.item_counts[pairs.others].astype(np.int64),
            "expected_count": pairs.expected,
            "p_value": np.exp(self._log_p(log_p, pairs, 0)),
            **further,
        }
        return self.session.register("pairs", table_of(columns))

    def _plain(self, items: Longs | Ints, others: Longs | Ints) -> Floats:
        expected: Floats = self.item_counts[items] * self.item_counts[others] / self.segment_baskets[items]
        return expected

    def _log_levels(self, pairs: ComparedPairs, tests: Floats) -> Floats:
        with np.errstate(divide="ignore"):  # max_p may be 0
            levels: Floats = np.log(self._max_p / np.maximum(1, tests))[self.segment_of[pairs.items]]
        return levels

    def _log_p(self, log_p: Callable[..., Floats], pairs: ComparedPairs, levels: Floats | float) -> Floats:
        left, right = self.item_counts[pairs.items], self.item_counts[pairs.others]
        total = significance.population(left, right, pairs.expected)
        return log_p(pairs.counts, left, right, total, self.session.check_cancelled, levels)

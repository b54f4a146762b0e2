"""The page's themes, and the count that chance gives each of its rules: both by the model of `max_p` and `themes`."""

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs
from sqlrules.counting.giants import GiantBaskets
from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import Query, SqlFile
from sqlrules.db.session import Scratch
from sqlrules.findings.pairs import ComparedPairs, PairTests
from sqlrules.findings.themes import best_themes, count_themes
from sqlrules.options.mining import ThemeOptions
from sqlrules.output.report.mined_baskets import MinedBaskets
from sqlrules.output.report.selection import Selection
from sqlrules.rules import significance
from sqlrules.store.stored import OpenResult
from sqlrules.transactions.constraints import ItemConstraints

SQL = SqlFile("output/report/against_chance")


class PageAgainstChance(PairTests):
    """The comparison of the page's rules and products with chance.

    Only the page's products can form a theme. Under a filter, two products are linked only if they meet in a rule that
    it kept.
    """

    def __init__(self, result: OpenResult, selection: Selection, mined: MinedBaskets) -> None:
        self._selection, self._mined, self._choice = selection, mined, result.stored.run.options["baseline"]
        options = ThemeOptions(shape=mined.lines.options.shape, baseline=self._choice)
        super().__init__(result.session, mined.transactions, ItemConstraints(), options)
        self._ids = self.session.table(
            SQL.query(
                "page_ids",
                all_items=self.items,
                text=mined.item_text,
                read_segments=mined.segments,
                items=selection.items,
            )
        )
        kept_pairs = SQL.query("pairs_in_rules", members=selection.members, ids=self._ids)
        self._kept_pairs = self._numbers(kept_pairs) if result.filters else None

    def expected_counts(self) -> Scratch:
        """Return the page's rules, by `rule_no`, with their `expected_count` and `adjusted_lift`."""
        session, selection = self.session, self._selection
        rules = SQL.query(
            "rules_as_ids", rules=selection.rules, members=selection.members, segments=selection.segments, ids=self._ids
        )
        baseline = significance.size_baseline(lambda: self.baskets, self._choice, self._mined.lines.options.shape)
        return session.table(significance.with_expected_counts(session, session.table(rules), baseline))

    def theme_members(self) -> Scratch | None:
        """Find the themes and return the table of `theme_members`. Return None if there are none, or giant baskets."""
        try:
            self.refuse_giant_baskets()
        except GiantBaskets as refusal:
            self.session.note(f"The page has no themes. {refusal}")
            return None
        pairs, themes = best_themes(self, ThemeOptions.n, allow_for_habits="customer" in self._mined.lines.types)
        if not themes:
            return None
        members, figures = count_themes(self, pairs, themes)
        return self.session.table(SQL.query("theme_members", members=members, figures=figures, ids=self._ids))

    def commonest_first(self, least: int) -> Longs:
        ids = super().commonest_first(least)
        return ids[np.isin(ids, self._numbers(SQL.query("theme_candidates", ids=self._ids)))]

    def more_than_chance(self, pairs: ComparedPairs, tests: Floats) -> NDArray[np.bool_]:
        passes = super().more_than_chance(pairs, tests)
        if self._kept_pairs is not None:
            passes &= np.isin((pairs.items.astype(np.int64) << 32) + pairs.others, self._kept_pairs)
        return passes

    def _numbers(self, query: Query) -> Longs:
        return to_numpy(self.session.arrow(query).column(0))

"""Testing whether the association of a rule's two sides differs between two sets of baskets.

A rule's table has four cells: the baskets with both sides, with either alone, and with neither. Each cell has a lift,
observed / expected. When a side gains or loses baskets at random, some of these lifts move, but at least one stays as
it was. So an association has changed only if all four have moved its way: an intersection-union test.

"At random" may mean in proportion to the baskets' sizes, or evenly. So that must hold against the plain baseline too.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from sqlrules.chance.fisher import Floats

# A lift must change by this factor. A smaller change matters little, and could be the baseline's own error.
MARGIN = 1.2


class RuleCounts(NamedTuple):
    """The counts of some rules in one set of baskets. Each array has an entry for each rule."""

    both: Floats
    antecedent_count: Floats
    consequent_count: Floats
    baskets: Floats
    expected_count: Floats

    def with_plain_baseline(self) -> "RuleCounts":
        return self._replace(expected_count=self.antecedent_count * self.consequent_count / np.maximum(self.baskets, 1))


class _Cell(NamedTuple):
    """One cell of each rule's table, with the totals of its row and its column."""

    observed: Floats
    expected: Floats
    row: Floats
    column: Floats
    total: Floats

    @classmethod
    def of(cls, rules: RuleCounts, has_antecedent: bool, has_consequent: bool) -> "_Cell":
        both = np.array([rules.both, rules.expected_count])
        row = rules.antecedent_count if has_antecedent else rules.baskets - rules.antecedent_count
        column = rules.consequent_count if has_consequent else rules.baskets - rules.consequent_count
        with_consequent = both if has_antecedent else rules.consequent_count - both
        observed, expected = with_consequent if has_consequent else row - with_consequent
        return cls(observed, np.where(expected > 0, expected, np.nan), row, column, rules.baskets)

    def variance(self, lift: Floats) -> Floats:
        """Return the variance of the cell's lift if `lift` is its true value, by the delta method."""
        row, column, total = self.row, self.column, self.total
        count = np.clip(lift * self.expected, np.maximum(0, row + column - total), np.minimum(row, column))
        relative = 1 - count / row - count / column - count / total + 2 * count**2 / (row * column)
        variance: Floats = count * np.maximum(relative, 0) / self.expected**2
        return variance


def p_of_change(a: RuleCounts, b: RuleCounts) -> Floats:
    """Return each rule's two-sided p-value for a change from a to b. It is 1 if a side is in no basket, or in all."""
    plain_a, plain_b = a.with_plain_baseline(), b.with_plain_baseline()
    stronger = np.minimum(_z_of_stronger(a, b), _z_of_stronger(plain_a, plain_b))
    weaker = np.minimum(_z_of_stronger(b, a), _z_of_stronger(plain_b, plain_a))
    z = np.maximum(stronger, weaker)
    p_values = np.ones(len(z))
    p_values[z > 0] = [math.erfc(each / math.sqrt(2)) for each in z[z > 0].tolist()]
    return p_values


def _z_of_stronger(a: RuleCounts, b: RuleCounts) -> Floats:
    """Return the lowest of the four cells' z-scores for an association that is stronger in b than in a."""
    scores = []
    with np.errstate(divide="ignore", invalid="ignore"):
        for has_antecedent, has_consequent in product((True, False), repeat=2):
            in_a, in_b = (_Cell.of(rules, has_antecedent, has_consequent) for rules in (a, b))
            # A stronger association has more baskets with both sides or neither, and fewer with one alone.
            low, high = (in_a, in_b) if has_antecedent == has_consequent else (in_b, in_a)
            if has_antecedent and has_consequent:
                scores.append(_z_of_higher(low, high, MARGIN, origin=0))
            else:  # These lifts stay near 1, so the margin is on their distance from it, on either side.
                scores += [_z_of_higher(low, high, factor, origin=1) for factor in (MARGIN, 1 / MARGIN)]
    weakest: Floats = np.nan_to_num(np.min(scores, axis=0), nan=0)
    return weakest


def _z_of_higher(low: _Cell, high: _Cell, factor: float, origin: float) -> Floats:
    """Return the z-score for `high`'s lift exceeding `factor` times `low`'s, when both are measured from `origin`."""
    low_lift, high_lift = low.observed / low.expected, high.observed / high.expected
    half_a_basket = np.maximum(factor / low.expected, 1 / high.expected) / 2
    difference = (high_lift - origin) - factor * (low_lift - origin) - half_a_basket
    excess = low.observed + high.observed - origin * (low.expected + high.expected)
    pooled = excess / (low.expected + factor * high.expected)
    # Either variance alone can be too small when few baskets are compared with many, so the larger is used.
    as_observed = high.variance(high_lift) + factor**2 * low.variance(low_lift)
    as_pooled = high.variance(origin + factor * pooled) + factor**2 * low.variance(origin + pooled)
    z: Floats = difference / np.sqrt(np.maximum(as_observed, as_pooled))
    return z

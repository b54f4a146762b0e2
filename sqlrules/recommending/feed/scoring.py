"""Turning a sample of baskets into each item's best rules, with their scores."""

from typing import NamedTuple

import numpy as np

from sqlrules.compiled import Floats, Ints, Longs
from sqlrules.counting.batch import offsets_of
from sqlrules.db.session import log
from sqlrules.recommending.feed.descent import Examples, fit
from sqlrules.recommending.feed.neighbours import Eligibility, find_neighbours
from sqlrules.recommending.feed.pruning import are_best
from sqlrules.recommending.feed.sample import BasketSample
from sqlrules.recommending.feed.tuning import tune

_FEWEST_RULES = 24  # An item keeps more rules than this only if more of its neighbours share several baskets with it.

# Every score is a whole multiple of this. Sums of such numbers are exact, and so the same in any order.
_SCORE_UNIT = 2.0**-24
# The rules of an item in this many baskets get half of their consequent's base rate on top of their fitted score.
_PRIOR_BASKETS = 30
_MOST_COPIES = 1_000_000
_LINES_FOR_ONE_PASS = 2_000_000  # With fewer lines, a second pass costs little and gains a little.


class ScoredRules(NamedTuple):
    """Pair rules as columns, with their items as ids."""

    antecedents: Ints
    consequents: Ints
    counts: Longs  # These are the counts in the sample.
    scores: Floats


def score_rules(
    sample: BasketSample, item_counts: Longs, segment_of: Longs, eligibility: Eligibility, threads: int
) -> ScoredRules:
    """Choose the hyperparameters, fit a score to each item's rules to its neighbours, and keep the best rules."""
    weights = sample.weights * _size_discounts(sample)
    examples = _shuffled(sample, weights)
    chosen = tune(examples, eligibility, threads)
    log.debug("-- Held-out baskets chose %s", chosen)
    rules, counts = find_neighbours(sample.baskets, sample.weights, weights, eligibility, threads)
    fitted = fit(examples, rules, chosen, 1 if len(examples.baskets.ids) > _LINES_FOR_ONE_PASS else 2, threads)

    # The fit holds a rare item's scores near 0, where the best guess is whatever sells. So no score is 0, either.
    antecedents = np.repeat(np.arange(len(item_counts), dtype=np.int32), rules.lengths())
    base_rates = item_counts / np.bincount(segment_of, item_counts).clip(1)[segment_of]
    prior = base_rates[rules.ids] * (_PRIOR_BASKETS / (item_counts + _PRIOR_BASKETS))[antecedents]
    scores = np.ceil((fitted + prior) / _SCORE_UNIT) * _SCORE_UNIT

    repeated = np.diff(offsets_of(np.sign(counts - 1))[rules.offsets])
    is_kept = are_best(rules.offsets, scores, repeated.clip(_FEWEST_RULES, chosen.most_rules))
    return ScoredRules(antecedents[is_kept], rules.ids[is_kept], counts[is_kept], scores[is_kept])


def _size_discounts(sample: BasketSample) -> Floats:
    """Return a factor for each basket's weight, which is lower for a large one, since that says less about any pair.

    The factors have a mean of 1 over all lines.
    """
    discounts, lines = 1 / np.sqrt(sample.sizes - 1), sample.weights * sample.sizes.astype(float)
    scaled: Floats = discounts * (lines.sum() / (lines * discounts).sum() if len(lines) else 1)
    return scaled


def _shuffled(sample: BasketSample, weights: Floats) -> Examples:
    """Repeat each basket as often as it occurred, and shuffle.

    If that makes too many, fewer copies share its weight.
    """
    copies = np.ceil(sample.weights / max(1, sample.weights.sum() / _MOST_COPIES)).astype(np.int64)
    order = np.random.default_rng(0).permutation(np.repeat(np.arange(len(copies)), copies))
    return Examples(sample.baskets, (weights / copies).astype(np.float32), sample.sizes).take(order)

"""From a sample of baskets to each item's best rules, with their scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Ints, Longs, kernel
from sqlrules.counting.batch import IdLists, offsets_of
from sqlrules.db.session import log
from sqlrules.findings.feed.descent import Examples, fit
from sqlrules.findings.feed.neighbours import find_neighbours, size_weights
from sqlrules.findings.feed.sample import BasketSample
from sqlrules.findings.feed.tuning import CHOICES, tune

# An item has the fewer, unless more of its neighbours share several baskets with it.
FEWEST_RULES, MOST_RULES = 24, 36

# Every score is a whole multiple of this. Sums of such numbers are exact, and so the same in any order.
_SCORE_UNIT = 2.0**-24
# So much of its confidence is added to each score, which orders the rules that the fit has left at 0.
_CONFIDENCE_SHARE = 0.001
_MOST_COPIES = 1_000_000
_LINES_FOR_ONE_PASS = 2_000_000  # with fewer, a second pass costs little and gains a little


class ScoredRules(NamedTuple):
    antecedents: Ints
    consequents: Ints
    counts: Longs  # in the sample
    scores: Floats


def score_rules(
    sample: BasketSample, item_counts: Longs, is_ancestor: NDArray[np.bool_], barred: IdLists, threads: int
) -> ScoredRules:
    rules, counts = find_neighbours(sample, is_ancestor, barred, threads)
    examples = _shuffled(sample)
    chosen = tune(examples, rules, is_ancestor, threads)
    log.debug("-- Held-out baskets chose %s", chosen)
    fitted = fit(examples, rules, chosen, 1 if len(examples.baskets.ids) > _LINES_FOR_ONE_PASS else 2, threads)

    antecedents = np.repeat(np.arange(len(item_counts), dtype=np.int32), rules.lengths())
    confidence = counts / (item_counts + CHOICES[0].shrinkage)[antecedents]
    scores = np.ceil((fitted + _CONFIDENCE_SHARE * confidence) / _SCORE_UNIT) * _SCORE_UNIT
    is_kept = np.ones(len(scores), bool)
    repeated = np.diff(offsets_of(np.sign(counts - 1))[rules.offsets])
    _keep_best(rules.offsets, scores, repeated.clip(FEWEST_RULES, MOST_RULES), is_kept)
    return ScoredRules(antecedents[is_kept], rules.ids[is_kept], counts[is_kept], scores[is_kept])


def _shuffled(sample: BasketSample) -> Examples:
    """A basket stands as often as it occurred. If that makes too many, fewer copies share its weight."""
    copies = np.ceil(sample.weights / max(1, sample.weights.sum() / _MOST_COPIES)).astype(np.int64)
    order = np.random.default_rng(0).permutation(np.repeat(np.arange(len(copies)), copies))
    weights = size_weights(sample) * (sample.weights / copies)
    return Examples(sample.baskets, weights.astype(np.float32), sample.sizes).take(order)


@kernel
def _keep_best(offsets: Longs, scores: Floats, limits: Longs, is_kept: NDArray[np.bool_]) -> None:
    """Drop each item's worst rule until few enough are left. Of equal ones, that of the farthest neighbour."""
    for item in range(len(offsets) - 1):
        first, end = offsets[item], offsets[item + 1]
        for _ in range(end - first - limits[item]):
            worst, least = first, np.inf
            for rule in range(first, end):
                if is_kept[rule] and scores[rule] <= least:
                    worst, least = rule, scores[rule]
            is_kept[worst] = False

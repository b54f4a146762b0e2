"""Fitting a score to each rule, by stochastic gradient descent.

The sum over a basket's rules should reach 1 + margin for each item that it holds, and stay below the margin for any
other: a squared hinge loss. No item has a rule to itself, so each is predicted from the rest of its basket. At margin 0
this is least squares, as in SLIM (Ning and Karypis, 2011). A wide margin suits data in which it takes several items
to tell another.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Longs, kernel, prefetch, step, unsigned
from sqlrules.counting.batch import IdLists, offsets_of
from sqlrules.db.threads import in_parallel

Singles: TypeAlias = NDArray[np.float32]

_PER_CACHE_LINE = 16


class Hyperparameters(NamedTuple):
    """The settings of one fit.

    The step of an item's rules is rate / (its baskets + shrinkage), so a few baskets cannot move them far.
    """

    margin: float
    rate: float
    shrinkage: float
    most_rules: int = 36  # One item keeps at most this many rules.


class Examples(NamedTuple):
    """The baskets to learn from, in a random order, each with its weight and its size without ancestors."""

    baskets: IdLists
    weights: Singles
    sizes: Longs

    def take(self, places: Longs) -> "Examples":
        return Examples(self.baskets.take(places), self.weights[places], self.sizes[places])

    def item_weights(self, items: int) -> NDArray[np.float64]:
        """Return, for each id, the summed weight of the baskets that hold it."""
        return np.bincount(self.baskets.ids, np.repeat(self.weights, self.baskets.lengths()), items).astype(float)


def fit(examples: Examples, rules: IdLists, chosen: Hyperparameters, passes: int = 1, threads: int = 1) -> Singles:
    """Return a score of 0 or more for each entry of `rules`, which lists each id's consequents.

    Rules with different consequents do not affect each other, so any number of threads gives the very same scores.
    """
    items = len(rules.offsets) - 1
    steps = chosen.rate / (examples.item_weights(items) + chosen.shrinkage)
    scores = np.zeros(len(rules.ids), np.float32)

    def fit_share(thread: int) -> None:
        is_own = rules.ids % threads == thread
        own = IdLists(offsets_of(is_own.view(np.int8))[rules.offsets], rules.ids[is_own])
        own_scores, sums, shortfalls = (np.zeros(size, np.float32) for size in (len(own.ids), items, items))
        for number in range(1, passes + 1):
            slowed = (steps / number).astype(np.float32)
            _descend(examples, own, slowed, np.float32(chosen.margin), own_scores, sums, shortfalls)
        scores[is_own] = own_scores

    list(in_parallel(fit_share, range(threads), threads))
    return scores


@kernel
def _descend(
    examples: Examples,
    rules: IdLists,
    steps: Singles,
    margin: np.float32,
    scores: Singles,
    sums: Singles,
    shortfalls: Singles,
) -> None:
    """Update the scores in one pass over the baskets. `sums` and `shortfalls` are by id, and 0 between baskets."""
    zero, one = np.float32(0), np.float32(1)
    for basket in range(len(examples.weights)):
        held = examples.baskets.ids[examples.baskets.offsets[basket] : examples.baskets.offsets[basket + 1]]
        _prefetch_rules(examples.baskets, basket + 1, rules, scores)
        all_steps = zero
        for item in held:
            all_steps += steps[item]
            for rule in range(unsigned(rules.offsets[item]), unsigned(rules.offsets[item + 1])):
                sums[np.uint32(rules.ids[rule])] += scores[rule]
        for item in held:
            shortfalls[item], sums[item] = max(zero, one + margin - sums[item]), zero

        weight = min(examples.weights[basket], one / all_steps)  # A larger weight would overshoot.
        in_cart = one - one / np.float32(examples.sizes[basket])  # A cart lacks the item that is to be found.
        for item in held:
            stride = weight * steps[item]
            for rule in range(unsigned(rules.offsets[item]), unsigned(rules.offsets[item + 1])):
                other = np.uint32(rules.ids[rule])
                error = shortfalls[other] - max(zero, sums[other] * in_cart - margin)
                scores[rule] = max(zero, scores[rule] + stride * error)

        for item in held:
            shortfalls[item] = zero
            for rule in range(unsigned(rules.offsets[item]), unsigned(rules.offsets[item + 1])):
                sums[np.uint32(rules.ids[rule])] = zero


@step
def _prefetch_rules(baskets: IdLists, basket: int, rules: IdLists, scores: Singles) -> None:
    if basket + 1 < len(baskets.offsets):
        for item in baskets.ids[baskets.offsets[basket] : baskets.offsets[basket + 1]]:
            for rule in range(rules.offsets[item], rules.offsets[item + 1], _PER_CACHE_LINE):
                prefetch(rules.ids, rule)
                prefetch(scores, rule)

"""Letting the data choose the hyperparameters: each choice is fitted on some baskets, and tried on others."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs, kernel
from sqlrules.counting.batch import IdLists, offsets_of
from sqlrules.db.threads import in_parallel
from sqlrules.findings.feed.descent import Examples, Hyperparameters, Singles, fit
from sqlrules.findings.feed.neighbours import Eligibility, find_neighbours

# The first suits most shops, and stays unless another is clearly better.
CHOICES = (
    Hyperparameters(margin=0, rate=1, shrinkage=30),
    Hyperparameters(margin=0, rate=0.4, shrinkage=5),
    Hyperparameters(margin=0, rate=1, shrinkage=300),
    Hyperparameters(margin=0.05, rate=2, shrinkage=30),
    Hyperparameters(margin=0.3, rate=4, shrinkage=30),
    Hyperparameters(margin=1, rate=15, shrinkage=30),
)

_FOLDS = 5
_MOST_LINES = 300_000  # over all folds that are tried: small data has all five, and large data a part of one
_FEWEST_BASKETS = 100
_CLEARLY = 1  # standard errors
_RANKS_SEEN = 20


def tune(examples: Examples, eligibility: Eligibility, threads: int) -> Hyperparameters:
    used = np.flatnonzero(examples.baskets.offsets[:-1] < _MOST_LINES)
    if len(used) < _FEWEST_BASKETS:
        return CHOICES[0]
    gains = []
    for fold in range(np.clip(_MOST_LINES // len(examples.baskets.ids), 1, _FOLDS)):
        training, held_out = examples.take(used[used % _FOLDS != fold]), examples.take(used[fold::_FOLDS])
        # Rules that were chosen with the held-out baskets in sight would favour the choice that overfits most.
        counts = np.ones(len(training.weights), np.int64)
        rules, _ = find_neighbours(training.baskets, counts, training.weights.astype(float), eligibility, threads)
        trial = partial(_gains, training, held_out, rules, eligibility.is_ancestor)
        gains.append(list(in_parallel(trial, CHOICES, threads)))
    by_choice = np.hstack(gains)
    over_first = by_choice - by_choice[0]
    assured = over_first.mean(axis=1) - _CLEARLY * over_first.std(axis=1) / np.sqrt(over_first.shape[1])
    return CHOICES[assured.argmax()]


def _gains(
    training: Examples, held_out: Examples, rules: IdLists, is_ancestor: NDArray[np.bool_], choice: Hyperparameters
) -> Floats:
    """For each held-out basket, the discounted gain of one hidden item. It is the same item for every choice."""
    products = held_out.baskets.ids[~is_ancestor[held_out.baskets.ids]]
    hidden = products[offsets_of(held_out.sizes)[:-1] + np.random.default_rng(0).integers(held_out.sizes)]
    ranks, sums = np.empty(len(hidden), np.int64), np.zeros(len(is_ancestor), np.float32)
    _rank_hidden(held_out.baskets, hidden, rules, fit(training, rules, choice), sums, ranks)
    return np.where(ranks <= _RANKS_SEEN, 1 / np.log2(1 + ranks), 0)


@kernel
def _rank_hidden(
    baskets: IdLists, hidden: NDArray[np.int32], rules: IdLists, scores: Singles, sums: Singles, ranks: Longs
) -> None:
    """Where each hidden item stands among the offers for the rest of its basket. It loses a tie."""
    for basket in range(len(hidden)):
        held, wanted = baskets.ids[baskets.offsets[basket] : baskets.offsets[basket + 1]], hidden[basket]
        for item in held:
            if item != wanted:
                for rule in range(rules.offsets[item], rules.offsets[item + 1]):
                    sums[rules.ids[rule]] += scores[rule]
        own = sums[wanted]
        for item in held:
            sums[item] = 0
        ranks[basket] = 1 if own > 0 else 1 + _RANKS_SEEN
        for item in held:
            for other in rules.ids[rules.offsets[item] : rules.offsets[item + 1]]:
                ranks[basket] += sums[other] >= own
                sums[other] = 0

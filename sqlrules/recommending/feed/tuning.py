"""Letting the data choose the hyperparameters: each choice is fitted on some baskets, and tried on others."""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Ints, Longs, kernel, step, unsigned
from sqlrules.counting.batch import IdLists, offsets_of
from sqlrules.db.threads import in_parallel
from sqlrules.recommending.feed.descent import Examples, Hyperparameters, fit
from sqlrules.recommending.feed.neighbours import NEIGHBOURS, Eligibility, find_neighbours
from sqlrules.recommending.feed.pruning import are_best

# The first choice suits most shops, and stays unless another is clearly better.
CHOICES = (
    Hyperparameters(margin=0, rate=1, shrinkage=30),
    Hyperparameters(margin=0, rate=0.4, shrinkage=5),
    Hyperparameters(margin=0, rate=1, shrinkage=300),
    Hyperparameters(margin=0.05, rate=2, shrinkage=30),
    Hyperparameters(margin=0.3, rate=4, shrinkage=30),
    Hyperparameters(margin=1, rate=15, shrinkage=30),
    # This choice suits surveys. That two answers exclude each other shows only if every other pair has a rule.
    Hyperparameters(margin=3, rate=40, shrinkage=30, most_rules=NEIGHBOURS),
)

_FOLDS = 5
# This bounds the lines of all tried folds together: small data gets five folds, and large data a part of one.
_MOST_LINES = 300_000
_FEWEST_BASKETS = 100
_CLEARLY = 1  # A choice must beat the first by this many standard errors.
_COST_OF_MORE_RULES = 0.01  # A choice that keeps more rules loses this share of its gain.
_RANKS_SEEN = 20
# Each basket hides this many items in turn. With just one, a few large baskets would choose by luck.
_HIDDEN_IN_TURN = 8


class _Offers(NamedTuple):
    """The summed scores of the items that one basket's rules offer."""

    sums: Floats  # This has an entry for each id.
    is_met: NDArray[np.bool_]  # This has an entry for each id.
    met: Ints  # This lists the basket's own ids, and then the others that its rules lead to.


def tune(examples: Examples, eligibility: Eligibility, threads: int) -> Hyperparameters:
    """Return the choice that best finds hidden items in held-out baskets, or the first if none is clearly better."""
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
    is_larger = np.array([[choice.most_rules > CHOICES[0].most_rules] for choice in CHOICES])
    by_choice = np.hstack(gains) * (1 - _COST_OF_MORE_RULES * is_larger)
    over_first = by_choice - by_choice[0]
    assured = over_first.mean(axis=1) - _CLEARLY * over_first.std(axis=1) / np.sqrt(over_first.shape[1])
    return CHOICES[assured.argmax()]


def _gains(
    training: Examples, held_out: Examples, rules: IdLists, is_ancestor: NDArray[np.bool_], choice: Hyperparameters
) -> Floats:
    """Fit one choice, and return each held-out basket's mean discounted gain. Every choice hides the same items."""
    baskets, items = held_out.baskets, len(is_ancestor)
    places = np.random.default_rng(0).integers(held_out.sizes, size=(_HIDDEN_IN_TURN, len(held_out.sizes)))
    hidden = baskets.ids[~is_ancestor[baskets.ids]][offsets_of(held_out.sizes)[:-1] + places]
    scores = fit(training, rules, choice).astype(float)
    scores *= are_best(rules.offsets, scores, np.full(items, choice.most_rules))
    tally, ranks = _Offers(np.zeros(items), np.zeros(items, bool), np.empty(items, np.int32)), np.empty_like(places)
    _rank_hidden(baskets, hidden, rules, scores, tally, ranks)
    gains: Floats = np.where(ranks <= _RANKS_SEEN, 1 / np.log2(1 + ranks), 0).mean(axis=0)
    return gains


@kernel
def _rank_hidden(baskets: IdLists, hidden: Ints, rules: IdLists, scores: Floats, tally: _Offers, ranks: Longs) -> None:
    """Write each hidden item's rank among the offers for the rest of its basket. The hidden item loses any tie."""
    for basket in range(len(baskets.offsets) - 1):
        held = baskets.ids[baskets.offsets[basket] : baskets.offsets[basket + 1]]
        met = _sum_scores(held, rules, scores, tally)
        for turn in range(len(hidden)):
            item = hidden[turn, basket]
            own = tally.sums[item]
            rank = 1 if own > 0 else 1 + _RANKS_SEEN
            _add_scores(item, -1.0, rules, scores, tally.sums)
            for other in tally.met[len(held) : met]:
                rank += tally.sums[other] >= own
                if rank > _RANKS_SEEN:
                    break
            _add_scores(item, 1.0, rules, scores, tally.sums)
            ranks[turn, basket] = rank
        for item in tally.met[:met]:
            tally.sums[item], tally.is_met[item] = 0, False


@step
def _sum_scores(held: Ints, rules: IdLists, scores: Floats, tally: _Offers) -> int:
    """Add the scores of all of a basket's rules to the tally. Return how many ids were met."""
    met = len(held)
    for place, item in enumerate(held):
        tally.met[place], tally.is_met[item] = item, True
    for item in held:
        _add_scores(item, 1.0, rules, scores, tally.sums)
        for other in rules.ids[rules.offsets[item] : rules.offsets[item + 1]]:
            if not tally.is_met[other]:
                tally.met[met], tally.is_met[other] = other, True
                met += 1
    return met


@step
def _add_scores(item: int, sign: float, rules: IdLists, scores: Floats, sums: Floats) -> None:
    for rule in range(unsigned(rules.offsets[item]), unsigned(rules.offsets[item + 1])):
        sums[np.uint32(rules.ids[rule])] += sign * scores[rule]

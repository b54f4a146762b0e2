"""Choose the highest thresholds at which every product with a partner beyond chance still has a rule."""

from dataclasses import replace
from math import comb

import numpy as np

from sqlrules.advice.notes import rounded_down
from sqlrules.db.session import Session
from sqlrules.findings.pairs import LEAST_COUNT, PairTests
from sqlrules.findings.themes import significant_pairs
from sqlrules.options.mining import PairOptions, RuleOptions
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.interface import Transactions

_MIN_LIFT = 1.1  # A rule with less is not worth acting on, however significant it is.
_MOST_TRIPLES = 2_000_000  # Baskets that hold more triples than this are searched for pairs only.


def with_thresholds(
    session: Session, transactions: Transactions, constraints: ItemConstraints, options: RuleOptions
) -> RuleOptions:
    """Return the options with thresholds, lengths and the test of significance."""
    assert options.max_p is not None
    pair_options = PairOptions(shape=options.shape, max_p=options.max_p)
    tests = PairTests(session, transactions, constraints, pair_options)
    tests.refuse_giant_baskets()
    # `max_p` gives half of itself to the rules of two items, and a pair has two such rules.
    items = np.bincount(tests.segment_of[1:]).astype(float)
    pairs = significant_pairs(tests, tests.commonest_first(LEAST_COUNT), 2 * items * (items - 1))
    best_counts = np.zeros(len(tests.item_counts))
    np.maximum.at(best_counts, pairs.items, pairs.counts)
    np.maximum.at(best_counts, pairs.others, pairs.counts)
    options = replace(options, min_count=LEAST_COUNT, min_lift=_MIN_LIFT, max_length=2)
    if not len(partnered := np.flatnonzero(best_counts)):
        return options
    confidence = float(rounded_down(float(np.min(best_counts[partnered] / tests.item_counts[partnered]))))
    options = replace(options, min_count=int(best_counts[partnered].min()), min_confidence=confidence)
    if sum(size.baskets * comb(size.lines, 3) for size in transactions.statistics.sizes) > _MOST_TRIPLES:
        return options
    return replace(options, max_length=3, max_consequent=1, non_redundant=True)

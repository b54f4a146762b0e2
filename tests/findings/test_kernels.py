"""The counts that are made in Python, against brute force."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import hypergeom

from sqlrules.chance import fisher, significance
from sqlrules.counting import by_group, pairs
from sqlrules.counting.batch import Batch, IdLists, offsets_of

ITEMS = 12


@pytest.fixture(params=range(4))
def sample(request):
    """A batch, made of shuffled lines with repeats, and its baskets as sets."""
    rng = np.random.default_rng(request.param)
    baskets = int(rng.choice([1, 70, 400]))
    places = np.append(np.arange(baskets), rng.integers(baskets, size=5 * baskets)).astype(np.int32)
    ids = (1 + (ITEMS - 1) * rng.random(len(places)) ** 2).astype(np.int32)
    weights = rng.integers(1, 1 + (3 if request.param % 2 else 1), baskets)
    batch = Batch.of_lines(places, ids, weights, np.zeros(baskets, np.int64))
    return batch, [set(ids[places == basket].tolist()) for basket in range(baskets)], rng


def test_pairs(sample):
    batch, baskets, rng = sample
    wanted, expected = rng.permutation(np.arange(1, ITEMS))[:9], Counter()
    for basket, weight in zip(baskets, batch.weights, strict=True):
        expected.update(dict.fromkeys(combinations([item for item in wanted if item in basket], 2), weight))
    parts = pairs._pairs_in_batch(wanted, ITEMS, 2, 2, batch)
    found = [((partner, item), count) for part in parts for item, partner, count in zip(*part, strict=True)]
    assert sorted(found) == sorted((pair, count) for pair, count in expected.items() if count >= 2)


def test_itemsets_by_group(sample):
    batch, baskets, rng = sample
    groups = rng.integers(4, size=len(baskets))
    itemsets = [rng.choice(ITEMS + 2, rng.integers(1, 5), replace=False) for _ in range(60)]
    expected = Counter()
    for basket, weight, group in zip(baskets, batch.weights, groups, strict=True):
        expected.update({(place, group): weight for place, items in enumerate(itemsets) if basket >= set(items)})
    lists = IdLists(offsets_of(np.array(list(map(len, itemsets)))), np.concatenate(itemsets).astype(np.int32))
    parts = by_group.count_by_group(batch, groups, lists)
    found = [((place, group), count) for part in parts for place, group, count in zip(*part, strict=True)]
    assert sorted(found) == sorted(expected.items())


def test_the_bounds_that_spare_tests_hold():
    rng = np.random.default_rng(0)
    total = rng.integers(2, 10 ** rng.integers(1, 6, 2000))
    left, right = (np.ceil(total * rng.random(len(total)) ** 3).astype(int) for _ in range(2))
    both = rng.integers(np.maximum(0, left + right - total), np.minimum(left, right) + 1)
    with np.errstate(divide="ignore"):
        exact = np.log(hypergeom.sf(both - 1, total, left, right))
    table = [column.astype(float) for column in (both, left, right, total)]
    usable, expected = exact > -600, left * right / total
    assert (significance._least_log_p(*table) <= exact)[usable].all()
    assert (exact <= 1e-9 - fisher.deviance(table[0], expected))[usable & (both > expected)].all()

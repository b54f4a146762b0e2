"""By default, `expected_count` is a rule's mean count in shuffled baskets."""

import random
import statistics
from collections import Counter

import pytest
from helpers import mine
from shuffling import itemset_counts, shuffled_copies

ITEMS, COPIES = "abcdefghijklmnop", 50


@pytest.fixture(scope="module")
def baskets():
    """Synthetic baskets of uneven sizes. The items are unequally common, and a, b and c go together."""
    rng, made = random.Random(0), []
    for _ in range(400):
        basket, size = set("abc" if rng.random() < 0.15 else ""), rng.choice([1, 1, 2, 2, 3, 4, 5, 6, 8, 10])
        while len(basket) < size:
            basket.update(rng.choices(ITEMS, range(8, 8 + len(ITEMS))))
        made.append(basket)
    return made


@pytest.fixture(scope="module")
def copies(baskets):
    return list(shuffled_copies(baskets, COPIES, seed=0))


@pytest.fixture(scope="module")
def shuffled_counts(copies):
    return itemset_counts([basket for copy in copies for basket in copy], longest=4)


def rules_against_chance(con, baskets, **options):
    return mine(con, baskets, min_confidence=0, rank_by="adjusted_lift", **options).to_arrow().to_pylist()


def items_of(rule):
    return tuple(sorted(rule["antecedent"] + rule["consequent"]))


def assert_near_one(ratios, on_average, each):
    assert statistics.mean(ratios) == pytest.approx(1, abs=on_average)
    assert ratios == pytest.approx([1] * len(ratios), abs=each)


def test_a_shuffle_keeps_sizes_and_counts_and_forgets_the_rest(baskets, copies):
    for copy in copies:
        assert list(map(len, copy)) == list(map(len, baskets))
        assert itemset_counts(copy, longest=1) == itemset_counts(baskets, longest=1)
    together = [sum(basket >= set("abc") for basket in copy) for copy in copies]
    assert max(together) < sum(basket >= set("abc") for basket in baskets) / 2


def test_pairs_expect_their_mean_count_in_shuffles(con, baskets, shuffled_counts):
    found = rules_against_chance(con, baskets, min_count=1, max_length=2)
    assert len(found) == len(ITEMS) * (len(ITEMS) - 1)
    ratios = [rule["expected_count"] * COPIES / shuffled_counts[items_of(rule)] for rule in found]
    assert_near_one(ratios, on_average=0.01, each=0.1)


@pytest.fixture(scope="module")
def rules_of_all_copies(shared_con, copies):
    """The model takes a side of several items as it finds it, so here the sides must be shuffled too."""
    pooled = [basket for copy in copies for basket in copy]
    return rules_against_chance(shared_con, pooled, min_count=1, max_length=4, exclude=list("defghijk"))


@pytest.mark.parametrize("sides", [(1, 1), (2, 1), (1, 2), (2, 2), (3, 1), (1, 3)], ids=str)
def test_rules_of_shuffled_baskets_expect_the_count_that_they_have(rules_of_all_copies, shuffled_counts, sides):
    found = [rule for rule in rules_of_all_copies if (len(rule["antecedent"]), len(rule["consequent"])) == sides]
    assert len(found) > 50
    ratios = [rule["expected_count"] / shuffled_counts[items_of(rule)] for rule in found]
    assert_near_one(ratios, on_average=0.03, each=0.15)


def test_a_side_that_goes_together_stays_whole_while_the_rest_is_shuffled(con, baskets):
    """The model is some 4% low here, where the side is three of only sixteen items."""
    side, times = frozenset("abc"), 200
    shuffled = (basket for copy in shuffled_copies(baskets, times, seed=1, fixed=side) for basket in copy)
    beside = Counter(item for basket in shuffled if basket >= side for item in basket - side)
    found = rules_against_chance(con, baskets, min_count=1, max_length=4, containing="a")
    ratios = [
        rule["expected_count"] * times / beside[other[0]]
        for rule in found
        for whole, other in ((rule["antecedent"], rule["consequent"]), (rule["consequent"], rule["antecedent"]))
        if set(whole) == side
    ]
    assert len(ratios) == 2 * (len(ITEMS) - len(side))
    assert_near_one(ratios, on_average=0.06, each=0.15)

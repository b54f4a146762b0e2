"""Rules that lie exactly on a bound, or that only a far shorter rule makes redundant."""

from itertools import combinations
from math import nextafter

import oracle
import pytest
from helpers import assert_same, baskets_of, counts, mine, mine_itemsets, rules

from sqlrules import TooManyResults


def assert_as_brute_force(con, notation, **options):
    rows = [{"basket": key, "item": item} for key, items in enumerate(baskets_of(notation)) for item in items]
    result = mine(con, notation, **options)
    assert_same(result, "rules", oracle.expected("rules", rows, options))
    return rules(result)


@pytest.mark.parametrize("part", ["a", "d", "bc"])
def test_a_part_that_lacks_several_items_makes_a_rule_redundant(con, part):
    """abcd -> z is more confident than each rule that drops one item, but not than that of the part."""
    one_fewer = ", ".join(map("".join, combinations("abcd", 3)))
    sales = f"abcdz×3, abcd, {one_fewer}, {part}z×20"
    assert "abcd>z" in rules(mine(con, sales))
    kept = assert_as_brute_force(con, sales, non_redundant=True)
    assert f"{part}>z" in kept
    assert "abcd>z" not in kept


@pytest.mark.parametrize("question", [{"non_redundant": True}, {"top": 2}], ids=str)
def test_the_search_by_consequent_keeps_a_lift_of_exactly_min_lift(con, question):
    """No rule for x or y could have a higher lift than 4. The itemsets are too many for any other search."""
    sales, options = "abcdefgh×6, xy×2", {"max_results": 100}
    with pytest.raises(TooManyResults):
        mine_itemsets(con, sales, **options)
    assert set(assert_as_brute_force(con, sales, min_lift=4, max_consequent=1, **options, **question)) == {"x>y", "y>x"}


def test_the_search_by_consequent_keeps_a_long_rule_that_only_a_shorter_one_could_beat(con):
    """No rule for z could better abc -> z, which limits the length of each later search for z."""
    options = {"top": 1, "max_consequent": 1, "max_results": 100}
    assert set(assert_as_brute_force(con, "klmnopqr×9, abcz×2, ab, ac, bc", **options)) == {"abc>z"}


def test_auto_support_goes_down_to_the_last_count_that_could_win(con):
    """The pair of a and b is found first, 4.24 baskets above chance. A pair of 5 baskets can still beat that."""
    options = {"top": 2, "rank_by": "leverage", "min_support": "auto", "min_confidence": 0}
    assert set(assert_as_brute_force(con, "ab×10, a×14, b×14, xy×5, c×57", **options)) == {"x>y", "y>x"}


def test_a_support_just_below_min_support_is_left_out(con):
    """The threshold times three rounds to exactly 1, though one basket in three does not reach it."""
    assert counts(mine_itemsets(con, "ab, a, a", min_support=nextafter(1 / 3, 1))) == {"a": 3}

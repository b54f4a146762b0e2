"""Rules whose measures are equal tie in every ranking, whatever floating-point arithmetic makes of them."""

import pytest
from helpers import mine, store

PLAIN = {"baseline": "plain", "max_p": 1, "adjust": False, "min_count": 1, "min_confidence": 0}


def baskets_with(total, first, second):
    """The rules a → b and c → d, each from its count and those of its two sides."""
    parts = [
        f"{left}{right}×{both}, {left}×{left_count - both}, {right}×{right_count - both}"
        for (left, right), (both, left_count, right_count) in {"ab": first, "cd": second}.items()
    ]
    used = sum(left_count + right_count - both for both, left_count, right_count in (first, second))
    return ", ".join([*parts, f"x×{total - used}"])


# In each, the two rules have equal measures, and the plain formula gives the rarer one a higher last digit.
@pytest.mark.parametrize(
    ("rank_by", "total", "commoner", "rarer"),
    [
        ("adjusted_lift", 301, (71, 71, 78), (36, 36, 78)),
        ("cosine", 200, (33, 33, 54), (11, 11, 18)),
        ("kulczynski", 200, (33, 33, 36), (23, 24, 24)),
        ("phi", 150, (35, 35, 42), (12, 12, 15)),
    ],
)
def test_the_commoner_of_two_equal_rules_comes_first(con, rank_by, total, commoner, rarer):
    store(con, baskets_with(total, commoner, rarer))
    (best,) = mine(con, top=1, rank_by=rank_by, **PLAIN).to_arrow().to_pylist()
    assert best["count"] == commoner[0]
    first_printed = mine(con, top=4, rank_by=rank_by, **PLAIN).summary(1)
    assert f" {commoner[0]} " in first_printed.splitlines()[-1]


def test_offers_of_equal_adjusted_lift_follow_the_tie_breaks(con):
    result = mine(con, baskets_with(301, (71, 71, 78), (36, 36, 78)), **PLAIN)
    cart, how = ["a", "c"], {"rank_by": "adjusted_lift"}
    by_lift = result.recommend(cart, rank_by="lift")["item"].to_pylist()
    assert by_lift == ["b", "d"]
    assert result.recommend(cart, **how)["item"].to_pylist() == by_lift
    assert result.recommend_all([cart], **how)["item"].to_pylist() == by_lift
    assert [offer.item for offer in result.recommender().recommend(cart, **how)] == by_lift


def test_both_directions_of_a_rule_have_the_very_same_p_value(con):
    rules = mine(con, "ab×311, a×57, b×130, cd×209, c×33, d×401, ac×40, x×500", **PLAIN).to_arrow().to_pylist()
    p_values = {(*rule["antecedent"], *rule["consequent"]): rule["p_value"] for rule in rules}
    assert all(p_values[left, right] == p_values[right, left] for left, right in p_values)


def test_a_rule_ties_in_p_value_with_that_between_the_absences_of_its_sides(con):
    result = mine(con, "ab×310, ad×50, bc×30, cd×120", **PLAIN).filter("count > 100")
    assert len(result) == 4 and len(set(result.to_arrow()["p_value"].to_pylist())) == 1

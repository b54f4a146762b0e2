"""Each test of significance, just inside and just outside its stated limit."""

from math import comb, erfc, sqrt

import oracle
import pytest
from helpers import mine, rules, store, store_rows

import sqlrules

COLUMNS = {"basket": "basket", "item": "item"}
JUST_ABOVE, JUST_BELOW = 1 + 1e-6, 1 - 1e-6


def lines_of_table(both, each, total, period=0):
    """Make weighted baskets in which a and b are each in `each`. The baskets with neither hold c."""
    times = {"ab": both, "a": each - both, "b": each - both, "c": total - 2 * each + both}
    return [
        {"basket": f"{period} {items}", "item": item, "times": weight, "period": period, "kind": "all"}
        for items, weight in times.items()
        for item in items
    ]


def themes(con, **options):
    return sqlrules.themes(con, "sales", **COLUMNS, **options).to_arrow().to_pylist()


def substitutes_of_a_and_b(con, **options):
    result = sqlrules.substitutes(con, "sales", **COLUMNS, within="kind", weight="times", baseline="plain", **options)
    return [row for row in result.to_arrow().to_pylist() if (row["item"], row["other"]) == ("a", "b")]


def at_most(both, each, total):
    return float(1 - oracle.fisher(both + 1, each, each, total))


@pytest.mark.parametrize(("name", "table"), [("a>b", (9, 11, 10, 30)), ("ab>c", (8, 9, 12, 30))])
def test_max_p_is_shared_among_all_rules_of_a_length(con, name, table):
    store(con, "abc×8, ab, a×2, b, c×4, d×7, e×7")
    length = len(name) - 1
    limit = float(oracle.fisher(*table) * 2 ** (length - 1) * comb(5, length) * (2**length - 2))
    assert name in rules(mine(con, max_p=limit * JUST_ABOVE, baseline="plain"))
    assert name not in rules(mine(con, max_p=limit * JUST_BELOW, baseline="plain"))


def test_a_loose_max_p_keeps_a_rule_that_is_hardly_above_chance(con):
    found = rules(mine(con, "ab×6, a×5, b×5, c×6", max_p=0.6, adjust=False, baseline="plain"))
    assert found["a>b"]["p_value"] == pytest.approx(float(oracle.fisher(6, 11, 11, 22)))


def test_an_item_that_only_marks_a_large_basket_does_not_improve_a_rule(con):
    """In large baskets x always comes with y, with or without f. In small ones it never does."""
    large = ["xyf", "xy", *["f", ""] * 4] * 20
    padded = [[*items, *(f"{key} {place}" for place in range(8 - len(items)))] for key, items in enumerate(large)]
    store(con, padded + [["x"]] * 120)
    options = {"min_count": 10, "max_p": 0.01, "adjust": False}
    assert "fx>y" in rules(mine(con, **options))
    assert "fx>y" in rules(mine(con, **options, non_redundant=True, baseline="plain"))
    assert "fx>y" not in rules(mine(con, **options, non_redundant=True))


@pytest.mark.parametrize(("lift", "found"), [(1.09, 0), (1.11, 1)])
def test_a_finding_differs_from_chance_by_a_tenth_however_large_the_shop(con, lift, found):
    store_rows(con, lines_of_table(round(4_000_000 * lift), 20_000_000, 100_000_000))
    assert len(themes(con, weight="times", baseline="plain")) == found
    store_rows(con, lines_of_table(round(4_000_000 / lift), 20_000_000, 100_000_000))
    assert len(substitutes_of_a_and_b(con)) == found


def test_themes_share_max_p_among_all_pairs(con):
    store_rows(con, lines_of_table(12, 20, 100))
    # Chance gives a tenth more in a population of 100 / 1.1, which is rounded to the cautious side.
    limit = float(oracle.fisher(12, 20, 20, 90)) * comb(3, 2)
    (theme,) = themes(con, weight="times", baseline="plain", max_p=limit * JUST_ABOVE)
    assert theme["p_value"] == pytest.approx(float(oracle.fisher(12, 20, 20, 100)))
    assert themes(con, weight="times", baseline="plain", max_p=limit * JUST_BELOW) == []


def test_substitutes_share_max_p_among_the_pairs_of_a_group(con):
    store_rows(con, lines_of_table(5, 40, 100))
    limit = at_most(5, 40, 110) * comb(3, 2)
    (pair,) = substitutes_of_a_and_b(con, max_p=limit * JUST_ABOVE)
    assert pair["p_value"] == pytest.approx(at_most(5, 40, 100))
    assert substitutes_of_a_and_b(con, max_p=limit * JUST_BELOW) == []


@pytest.mark.parametrize(("buyers", "found"), [(9, 0), (10, 1)])
def test_a_theme_needs_ten_buyers(con, buyers, found):
    store(con, "ab×90, c×300, d×300")
    con.execute(f"CREATE OR REPLACE TABLE sales AS SELECT *, 1 + basket % {buyers} AS buyer FROM sales")
    assert len(themes(con, customer="buyer")) == found


def compared(con, before, after, each, total):
    store_rows(con, lines_of_table(before, each, total) + lines_of_table(after, each, total, period=1))
    result = mine(con, weight="times", min_count=1, min_confidence=0, baseline="plain")
    return result.compare("period = 0", "period = 1").to_pylist()[0]


@pytest.mark.parametrize(("factor", "change"), [(1.19, "same"), (1.21, "stronger")])
def test_a_change_moves_the_lift_by_a_fifth_however_large_the_shop(con, factor, change):
    assert compared(con, 1_000_000, round(1_000_000 * factor), 10_000_000, 200_000_000)["change"] == change


def test_the_p_value_of_a_change_is_two_sided(con):
    """A pair that is rare beside its items has a Poisson count, whose variance is its mean."""
    before, after = 10_000, 12_320
    z = (after - 1.2 * before) / sqrt(after + 1.2**2 * before)
    assert compared(con, before, after, 1_000_000, 200_000_000)["q_value"] == pytest.approx(erfc(z / sqrt(2)), rel=0.1)

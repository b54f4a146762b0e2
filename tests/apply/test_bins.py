"""Rules from wide records: stored bins cut new records as they cut the mined ones."""

import random

import apply_oracle as brute
import pytest
from helpers import store, store_rows

import sqlrules


def random_people(rng, ages):
    return [{"id": key, "age": rng.choice(ages), "pet": rng.choice(["cat", "dog"])} for key in range(20)]


@pytest.mark.parametrize("cut", [2, 3, [18, 65]], ids=str)
def test_new_records_fall_into_the_mined_bins(shared_con, cut):
    rng = random.Random(str(cut))
    ages = rng.sample(range(90), 6)
    old = random_people(rng, ages)
    # The new records are all among the younger, so bins made anew would have other edges.
    young = sorted({row["age"] for row in old})[:3]
    new = random_people(rng, young)
    store_rows(shared_con, old, "old")
    store_rows(shared_con, new, "new")
    options = {"shape": "wide", "basket": "id", "bins": {"age": cut}, "min_count": 1, "min_confidence": 0}
    result = sqlrules.mine(shared_con, "old", **options)
    rules = result.to_arrow().to_pylist()
    brute.assert_same(result.evaluate().select(result.to_arrow().column_names), rules)

    # Each age's item is the one that its mined records match.
    antecedents = {rule["rule_id"]: rule["antecedent"][0] for rule in rules}
    item_of = {
        old[row["basket"]]["age"]: antecedents[row["rule_id"]]
        for row in result.matches().to_pylist()
        if antecedents[row["rule_id"]].startswith("age")
    }
    lines = [{"basket": row["id"], "item": item} for row in new for item in (item_of[row["age"]], f"pet={row['pet']}")]
    baskets = brute.baskets(lines, {})
    brute.assert_same(result.evaluate("new"), brute.evaluate(rules, baskets, grouped=False, priced=False))
    brute.assert_same(result.matches("new"), brute.matches(rules, baskets))
    brute.assert_same(result.recommend_all("new"), brute.recommend_all(rules, {None: 20}, baskets, 5, "confidence"))


def test_naming_an_item_column_means_lines(con):
    store_rows(con, [{"pet": "cat", "home": "flat"}] * 2, "people")
    result = sqlrules.mine(con, "people", shape="wide")
    store(con, [["pet=cat", "home=flat"]])
    assert result.evaluate("sales", basket="basket", item="item")["count"].to_pylist() == [1, 1]

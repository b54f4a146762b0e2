"""shortlist, against a greedy search over sets of baskets."""

import random

import pytest
from helpers import mine, store_rows

import sqlrules
from sqlrules import SqlRulesError


def survey(seed, rate):
    """The target t is likelier with a and b, and with c."""
    rng, rows = random.Random(seed), []
    for key in range(400):
        items = {item for item in "abcdef" if rng.random() < 0.4}
        items |= {"t"} if rng.random() < rate * (1 + 3 * ({"a", "b"} <= items) + 2 * ("c" in items)) else {"u"}
        rows += [{"basket": key, "item": i, "shop": key % 2, "day": key % 3, "times": 1 + key % 5} for i in items]
    return rows


def greedy(rules, rows, n, weighted, is_rare):
    """(rule_id, count, added, covered, precision) of each pick."""
    weights = {row["basket"]: row["times"] if weighted else 1 for row in rows}

    def holding(items):
        return set(weights).intersection(*({row["basket"] for row in rows if row["item"] == item} for item in items))

    def size(baskets):
        return sum(weights[key] for key in baskets)

    target, covered, picks = holding("t"), set(), []
    reward, cost = (size(set(weights) - target), size(target)) if is_rare else (1, 1)
    rules = sorted(rules, key=lambda r: (len(r["antecedent"]), -r["confidence"], -r["count"], r["rule_id"]))
    baskets = {rule["rule_id"]: holding(rule["antecedent"]) for rule in rules}
    for _ in range(n):
        gains = {
            key: reward * size(own & target - covered) - cost * size(own - target - covered)
            for key, own in baskets.items()
        }
        if gains[best := max(gains, key=gains.get)] <= 0:
            break
        added, covered = size(baskets[best] & target - covered), covered | baskets[best]
        right = size(covered & target)
        picks.append((best, size(baskets[best] & target), added, right / size(target), right / size(covered)))
    return picks


def described(rows):
    return [(row["rule_id"], row["count"], row["added"], row["covered"], row["precision"]) for row in rows]


@pytest.mark.parametrize(("seed", "rate"), [(0, 0.17), (1, 0.17), (2, 0.03)])
def test_it_is_the_greedy_cover(con, caplog, seed, rate):
    store_rows(con, rows := survey(seed, rate))
    result = mine(con, consequent="t", min_count=2, min_confidence=0)
    listed, is_rare = result.shortlist(4).to_pylist(), rate < 0.1
    assert described(listed) == greedy(result.to_arrow().to_pylist(), rows, 4, False, is_rare) != []
    assert [row["rank"] for row in listed] == list(range(1, len(listed) + 1))
    assert ("Mind the precision" in caplog.text) == is_rare


def test_each_segment_and_group_has_its_own_list_on_other_baskets(con):
    store_rows(con, survey(3, 0.17))
    result = mine(con, consequent="t", min_count=2, min_confidence=0, segment="shop", weight="times")
    store_rows(con, rows := [row for row in survey(4, 0.17) if (row["item"], row["day"]) != ("a", 0)], "later")
    listed = result.shortlist(3, "later", by="day").to_pylist()
    for shop, day in [(shop, day) for shop in range(2) for day in range(3)]:
        rules = [rule for rule in result.to_arrow().to_pylist() if rule["segment"] == shop]
        expected = greedy(rules, [row for row in rows if (row["shop"], row["day"]) == (shop, day)], 3, True, False)
        assert described(row for row in listed if (row["segment"], row["group_value"]) == (shop, day)) == expected


def test_a_tie_goes_to_the_shorter_rule_and_the_rules_columns_are_kept(con):
    result = mine(con, "abt×3, c×3", consequent="t", max_p=1, adjust=False, customer="basket")
    (row,) = result.shortlist().to_pylist()
    (rule,) = result.filter(f"rule_id = {row['rule_id']}").to_arrow().to_pylist()
    assert len(row["antecedent"]) == 1
    assert row == rule | {"rank": 1, "added": 3, "covered": 1, "precision": 1}


def test_baskets_without_the_target_give_an_empty_list(con, caplog):
    assert mine(con, "at×3, a", consequent="t").shortlist(where="item = 'a'").num_rows == 0
    assert "the list is empty" in caplog.text


def test_several_targets_are_refused_with_a_filter_that_works(con):
    result = mine(con, [["it's", "a"], ["it's", "a"], ["it's", "b"], ["it's", "b"], ["c"]])
    with pytest.raises(SqlRulesError, match="3 different consequents") as refusal:
        result.shortlist()
    narrowed = result.filter(str(refusal.value).split('filter("')[1].removesuffix('").'))
    assert narrowed.shortlist()["covered"].to_pylist() == [0.5, 1]


def test_titanic(con, data):
    result = sqlrules.mine(con, data / "titanic.parquet", shape="wide", consequent="Survived=Yes", min_count=5)
    first, *_, last = result.shortlist().to_pylist()
    assert (first["antecedent"], first["added"], last["covered"]) == (["Sex=Female"], 344, 360 / 711)

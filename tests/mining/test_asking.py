"""`min_length`, `rank_by`, and lists whose entries are labels or whole columns."""

import random

import oracle
import pytest
from helpers import mine, mine_itemsets, rules, store, store_rows
from strategies import FURTHER_MEASURES, random_sales

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.options.mining import RANKINGS

NAMES = {"a": "Mug", "b": "Mug", "c": "a", "d": "Tea", "e": "Jam"}


def keys(rows):
    return {(row.get("segment"), row["rule_id"]) for row in rows}


@pytest.fixture
def named(con):
    rows = [
        {"basket": key, "item": item, "name": NAMES[item], "kind": "china" if item in "ab" else "food"}
        for key, items in enumerate(["abd", "abd", "abcd", "cd", "ce", "ace"])
        for item in items
    ]
    store_rows(con, rows)
    return con


@pytest.mark.parametrize("measure", FURTHER_MEASURES)
def test_top_by_a_measure_that_may_be_infinite_or_undefined(shared_con, measure):
    rows = random_sales(random.Random(4))
    rows += [row | {"item": rows[0]["item"]} for row in rows]  # in every basket, which leaves 0 / 0
    options = {"segment": "store", "weight": "times", "min_count": 1, "min_confidence": 0, "max_length": 3}
    options |= {"top": 7, "rank_by": measure}
    store_rows(shared_con, rows)
    assert keys(mine(shared_con, **options).to_arrow().to_pylist()) == keys(oracle.expected("rules", rows, options))


def test_every_measure_of_the_view_ranks_and_a_low_p_value_is_best(con):
    store(con, "ab×9, cd×2, a, c, e×5")
    result = mine(con, top=2, rank_by="p_value", baseline="plain", customer="basket")
    assert set(rules(result)) == {"a>b", "b>a"}
    measures = {name for name in result.to_arrow("measures").column_names[3:] if not name.endswith("count")}
    assert measures == set(RANKINGS)


def test_recommending_by_adjusted_lift(con):
    with pytest.raises(SqlRulesError, match="no adjusted_lift"):
        mine(con, "ab×3, ac×2, b×4").recommend(["a"], rank_by="adjusted_lift")
    result = mine(con, rank_by="adjusted_lift", baseline="plain", min_confidence=0)
    assert result.recommend(["a"], rank_by="adjusted_lift")["item"].to_pylist() == ["c", "b"]
    con.execute("UPDATE rules SET adjusted_lift = 1 / lift")
    assert result.recommend(["a"], rank_by="adjusted_lift")["item"].to_pylist() == ["b", "c"]
    assert result.recommend_all([["a"]], rank_by="adjusted_lift")["item"].to_pylist() == ["b", "c"]


def test_min_length_leaves_the_itemsets_that_rules_are_made_of(con):
    result = mine(con, "abc×2, de×2", min_length=3)
    assert len(result) == 6 and len(result.to_arrow("itemsets")) == 10
    assert (
        "min_length" in mine(con, min_length=4).notes[0] and "min_length" in mine_itemsets(con, min_length=4).notes[0]
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_length": 3, "max_length": 2}, "above max_length"),
        ({"min_length": 3, "max_antecedent": 1, "max_consequent": 1}, "allow together"),
        ({"rank_by": "customers"}, "needs customer"),
        ({"consequent": "Mugs", "labels": "name"}, "nearest items are 'Mug'"),
        ({"consequent": "kind=*"}, "not in the data"),
        ({"consequent": "sort=*", "levels": "kind"}, "not in the data"),
    ],
)
def test_questions_without_an_answer(named, options, cause):
    with pytest.raises(SqlRulesError, match=cause):
        mine(named, **options)


@pytest.mark.parametrize("option", ["antecedent", "consequent", "containing", "exclude"])
def test_an_entry_is_a_value_or_else_a_label_or_else_a_column(named, option):
    rows = named.sql("FROM sales").to_arrow_table().to_pylist()
    for entries, items, more in [
        (["Mug"], ["a", "b"], {}),
        (["a", "tea"], ["a", "d"], {"ignore_case": True}),
        (["KIND=*", "Jam"], ["kind=china", "kind=food", "e"], {"levels": ["kind"]}),
        (["item=*"], list("abcde"), {"levels": ["kind"]}),
    ]:
        found = mine(named, labels="name", **{option: entries}, **more).to_arrow().to_pylist()
        assert keys(found) == keys(oracle.expected("rules", rows, {option: items, **more}))


def test_every_value_of_a_wide_column(con):
    people = "FROM (VALUES ('low', 'x', 1), ('low', 'x', 1), ('high', 'y', 1), ('high', 'y', 1)) t(pay, job, payday)"
    result = sqlrules.mine(con, people, shape="wide", consequent="pay=*", exclude="payday=*")
    assert set(rules(result)) == {"job=x>pay=low", "job=y>pay=high"}

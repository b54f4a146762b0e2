"""Small cases with known answers. Each is a kind of fault that other miners have had."""

import logging
import math
import random
import re
from itertools import permutations

import pytest
from helpers import counts, mine, mine_itemsets, rules, store, store_rows

from sqlrules import SqlRulesError, TooManyResults

TEXTBOOK = "AB, BCD, ACDE, ADE, ABC, ABCD, BC, ABC, ABD, BCE"


@pytest.mark.parametrize(
    ("baskets", "options", "expected"),
    [
        pytest.param("ab×7, c×93", {"min_support": 0.07}, {"a": 7, "b": 7, "c": 93, "ab": 7}, id="on the threshold"),
        pytest.param("ab×5, c", {"min_support": 5 / 6}, {"a": 5, "b": 5, "ab": 5}, id="five in six"),
        pytest.param("aab, ab, c", {"min_count": 1}, {"a": 2, "b": 2, "c": 1, "ab": 2}, id="repeated lines"),
        pytest.param("aaa, b, b", {"min_count": 2}, {"b": 2}, id="frequent by repeats alone"),
        pytest.param("ab, ab, c", {}, {"a": 2, "b": 2, "ab": 2}, id="two baskets by default"),
        pytest.param("a×3, b×2", {"min_support": 0.1, "min_count": 3}, {"a": 3}, id="both thresholds hold"),
        pytest.param("ab, ab, ac, c, c", {"min_count": 1, "keep": "maximal"}, {"ab": 2, "ac": 1}, id="maximal"),
    ],
)
def test_itemsets(con, engine, baskets, options, expected):
    assert counts(mine_itemsets(con, baskets, engine=engine, **options)) == expected


@pytest.mark.parametrize(
    ("baskets", "options", "expected"),
    [
        pytest.param("ab×3, a, c", {"min_support": 0.2, "min_confidence": 0.75}, {"a>b", "b>a"}, id="on the threshold"),
        pytest.param("ab, ab, b", {"min_support": 0.5, "min_confidence": 1}, {"a>b"}, id="confidence 1"),
        pytest.param("ab×5, a", {"min_confidence": 5 / 6}, {"a>b", "b>a"}, id="five in six"),
        pytest.param("ab, ab, a, c", {"min_support": 0.25, "consequent": ["b"]}, {"a>b"}, id="a target"),
    ],
)
def test_rules(con, engine, baskets, options, expected):
    assert set(rules(mine(con, baskets, engine=engine, **options))) == expected


def test_every_fraction_meets_its_own_value(con):
    store(con, "a×100")
    for count in (7, 14, 28, 29, 55, 56, 57, 58, 100):
        mine_itemsets(con, min_support=count / 100)
        assert con.execute("SELECT min_count FROM itemsets_run").fetchall() == [(count,)]


def test_a_count_given_as_support(con):
    with pytest.raises(SqlRulesError, match="min_count"):
        mine(con, "ab", min_support=2)


def test_nulls(con, engine):
    rows = [(1, "a"), (1, None), (2, "a"), (2, "b"), (3, None), (None, "a")]
    store_rows(con, [{"basket": basket, "item": item} for basket, item in rows])
    assert counts(mine(con, engine=engine, min_count=1)) == {"a": 2, "b": 1, "ab": 1}
    assert con.execute("SELECT baskets, skipped_rows FROM rules_run").fetchall() == [(3, 1)]


def test_a_key_of_several_columns(con, engine):
    rows = [("x", 1, "a"), ("x", 1, "b"), ("x", 2, "a"), ("y", 1, "b"), (None, 1, "a"), ("y", None, "a")]
    store_rows(con, [dict(zip(("customer", "day", "item"), row, strict=True)) for row in rows])
    assert counts(mine(con, basket=["Customer", "DAY"], engine=engine, min_count=1)) == {"a": 2, "b": 2, "ab": 1}
    assert con.execute("SELECT baskets, skipped_rows FROM rules_run").fetchall() == [(3, 2)]


def test_large_ids(con, engine):
    mine(con, [[1007, 9_000_000_000]] * 2, engine=engine)
    found = con.execute("SELECT items, typeof(items), count FROM rules_itemsets WHERE size = 2").fetchall()
    assert found == [([1007, 9_000_000_000], "BIGINT[]", 2)]


def test_awkward_labels(con, engine):
    salt, bens = "salt, coarse", 'Ben\'s "best"'
    assert set(rules(mine(con, [[salt, bens]] * 2, engine=engine))) == {f"{salt}>{bens}", f"{bens}>{salt}"}


@pytest.mark.parametrize("baskets", ["a, b, c", "ab, ac, a, d", "ab×9, a×11, b×11", "aa, aa"])
def test_finding_nothing_gives_typed_tables_and_advice_that_works(con, engine, baskets):
    options = {"min_support": 0.9 if len(baskets) < 15 else 0.1}
    result = mine(con, baskets, engine=engine, **options)
    assert len(result) == 0
    assert con.sql("FROM rules").types[:3] == ["BIGINT", "VARCHAR[]", "VARCHAR[]"]
    advice = {
        name: float(value) for name, value in re.findall(r"(min_support|min_confidence)=(\d+\.?\d*)", str(result))
    }
    assert len(mine(con, **options | advice)) if "ab" in baskets else "No basket holds two" in str(result)


def test_no_itemset_gives_advice_that_works(con, engine):
    result = mine_itemsets(con, "a, b, c", min_support=0.9, engine=engine)
    assert "min_support=0.33 " in result.notes[0]
    assert len(mine_itemsets(con, min_support=0.33)) == 3


def test_no_consequent_survives(con, engine):
    result = mine(con, "xyz, xy, xz, yz", min_support=0.25, min_confidence=0.9, engine=engine)
    assert (len(counts(result)), len(result)) == (7, 0)


def test_several_items_in_the_consequent(con, engine):
    found = rules(mine(con, "abc, abc, d", min_support=0.5, min_confidence=1, engine=engine)).values()
    assert sorted(len(rule["consequent"]) for rule in found) == [1] * 9 + [2] * 3


def test_ties_in_item_frequency(con, engine):
    for baskets in list(permutations(["ab", "ba", "abc", "ca", "cb"]))[::17]:
        found = counts(mine_itemsets(con, ", ".join(baskets), min_support=0.4, engine=engine))
        assert found == {"a": 4, "b": 4, "c": 3, "ab": 3, "ac": 2, "bc": 2}


def test_lift_is_not_monotone(con, engine):
    found = rules(mine(con, "abc×2, b×3, c×3", min_count=2, min_lift=2, engine=engine))
    assert found["a>bc"]["lift"] == 4
    assert "a>b" not in found


def test_the_edges_of_conviction(con, engine):
    assert rules(mine(con, "ab, ab, b, c", engine=engine), "measures")["a>b"]["conviction"] == math.inf
    assert rules(mine(con, "ab, b", min_count=1, engine=engine), "measures")["a>b"]["conviction"] is None


def test_no_hidden_length_cap(con, engine):
    assert len(mine_itemsets(con, [range(11)] * 2, min_support=1, engine=engine)) == 2047


def test_explosion(con, engine):
    with pytest.raises(TooManyResults, match="max_length=6 "):
        mine_itemsets(con, [range(40)] * 2, min_count=2, engine=engine)
    assert len(mine_itemsets(con, min_count=2, max_length=3, engine=engine)) == 10_700


def test_rule_explosion(con, engine):
    with pytest.raises(TooManyResults, match="20,000,000 rules"):
        mine(con, [range(16)] * 2, min_count=2, engine=engine)
    assert len(mine(con, min_count=2, max_length=2, engine=engine)) == 240


@pytest.mark.slow
def test_a_huge_catalogue(con, engine):
    con.execute(
        "CREATE TABLE sales AS SELECT range AS basket, unnest(['hub', 'own' || range]) AS item FROM range(1e6::INT)"
    )
    assert counts(mine_itemsets(con, min_count=2, engine=engine)) == {"hub": 1_000_000}


def test_a_target_keeps_the_full_counts(con, engine):
    rule = rules(mine(con, "ab, ab, a, c", min_support=0.25, consequent=["b"], engine=engine))["a>b"]
    assert (rule["confidence"], rule["lift"]) == (2 / 3, 4 / 3)


def test_a_tie_is_redundant(con, engine):
    everything = set(rules(mine(con, "abc×2, ab, ac×2, a, d×2", min_support=0.25, engine=engine)))
    kept = set(rules(mine(con, min_support=0.25, non_redundant=True, engine=engine)))
    assert (len(everything), everything - kept) == (11, {"ab>c", "ac>b", "bc>a"})


def test_noise_gives_no_significant_rule(con):
    """Each segment is a trial of its own."""
    rng = random.Random(0)
    rows = [
        {"trial": trial, "basket": basket, "item": item}
        for trial in range(20)
        for basket in range(300)
        for item in [item for item in range(10) if rng.random() < 0.3] or [None]
    ]
    store_rows(con, rows)
    found = mine(con, segment="trial", min_confidence=0.1, max_p=0.05).to_arrow()
    assert len(set(found["segment"].to_pylist())) <= 1


def test_weights(con, engine):
    weighted = [("ab", 3), ("a", 1), ("c", 6)]
    store_rows(con, [{"basket": items, "item": item, "n": n} for items, n in weighted for item in items])
    rule = rules(mine(con, weight="n", engine=engine))["a>b"]
    assert (rule["support"], rule["confidence"], rule["lift"]) == (0.3, 0.75, 2.5)


def test_the_textbook_example(con, engine):
    found = counts(mine_itemsets(con, TEXTBOOK, min_count=2, engine=engine))
    ending_in_d = {items: count for items, count in found.items() if items.endswith("D")}
    assert ending_in_d == {"D": 5, "AD": 4, "BD": 3, "CD": 3, "ABD": 2, "ACD": 2, "BCD": 2}


def test_consequents_are_pruned(con, engine, caplog):
    # Of abcd, only acd->b and abd->c are confident. No itemset of three has two confident consequents.
    store(con, "abcd×4, abc×3, bcd×3, ab×9, ac×9, bc×9, bd×9, cd×9")
    with caplog.at_level(logging.DEBUG, logger="sqlrules"):
        found = rules(mine(con, min_count=4, min_confidence=0.9, engine=engine))
    tried = dict(re.findall(r"-- Consequents of (\d): (\d+) candidates", caplog.text))
    assert {"acd>b", "abd>c", "ad>bc"} <= set(found)
    assert (tried["2"], tried.get("3", "0")) == ("1", "0")

"""A search that skips what was not asked for gives what brute force gives."""

import csv
import logging
import random

import oracle
import pytest
from helpers import assert_same, counts, mine, mine_itemsets, store, store_rows
from hypothesis import given
from strategies import random_options, random_sales, seeds

import sqlrules
from sqlrules import TooManyResults
from sqlrules.itemsets import limits
from sqlrules.itemsets.fpgrowth import decoding, worker
from sqlrules.mining import rules as mining_rules
from sqlrules.rules import bounds, explosion

KEEP = ["closed", "maximal", "generators"]


@pytest.fixture
def pruning_at_any_size(monkeypatch, caplog):
    monkeypatch.setattr(mining_rules, "MANY_ITEMSETS", 1)
    monkeypatch.setattr(bounds, "FEW_RULES", 0)
    caplog.set_level(logging.DEBUG, "sqlrules")


@given(rng=seeds)
def test_a_direct_search_in_small_buffers_and_shards(shared_con, monkeypatch, rng):
    monkeypatch.setattr(worker, "_FIRST_BUFFER", 2)
    monkeypatch.setattr(decoding, "BATCH_ITEMSETS", 7)
    monkeypatch.setattr(limits, "_MOST_NODES", rng.choice([12, 10_000]))
    rows = random_sales(rng)
    options = random_options(rng, "itemsets", rows) | {"keep": rng.choice(KEEP)}
    store_rows(shared_con, rows)
    found = mine_itemsets(shared_con, engine="fpgrowth", **options)
    assert_same(found, "itemsets", oracle.expected("itemsets", rows, options))


@pytest.mark.parametrize("keep", KEEP)
def test_a_direct_search_among_more_items_than_a_word_has_bits(con, keep):
    rng = random.Random(keep)
    store(con, [[f"{item}," for item in [0, *rng.sample(range(1, 150), 12)]] for _ in range(500)] + [["rare,"]])
    direct, picked = (
        counts(mine_itemsets(con, keep=keep, min_count=2, engine=engine)) for engine in ("fpgrowth", "apriori")
    )
    assert direct == picked
    assert len(direct) > 5000


def test_the_limit_is_on_what_is_kept(con):
    store(con, [range(100)] * 2 + [range(50, 120)] * 3)
    assert sorted(mine_itemsets(con, keep="closed", max_results=3).to_arrow()["size"].to_pylist()) == [50, 70, 100]
    with pytest.raises(TooManyResults, match="more than 2 itemsets for keep='closed'"):
        mine_itemsets(con, keep="closed", max_results=2)


@pytest.mark.slow
def test_published_counts_of_condensed_itemsets(data):
    with (data / "expected_condensed.csv").open() as file:
        for row in csv.DictReader(file):
            options = {"basket": "basket", "item": "item", "keep": row["keep"], "min_count": int(row["min_count"])}
            found = sqlrules.mine_itemsets(":memory:", data / f"{row['data']}.parquet", **options)
            assert len(found) == int(row["expected"]), row


@pytest.mark.parametrize(
    "question",
    [
        {"top": 3},
        {"max_consequent": 1, "top": 3},
        {"max_consequent": 1, "non_redundant": True},
        {"min_lift": 1.1},
        {"max_consequent": 1, "non_redundant": True, "max_p": 0.5, "adjust": False, "baseline": "plain"},
    ],
    ids=str,
)
@given(rng=seeds)
def test_bounded_rules(shared_con, pruning_at_any_size, question, rng):
    rng = random.Random(f"{rng.random()} {question}")
    rows = random_sales(rng, most_items=6)
    options = random_options(rng, "rules", rows) | question
    options.pop("min_length", None)
    store_rows(shared_con, rows)
    assert_same(mine(shared_con, **options), "rules", oracle.expected("rules", rows, options))


@pytest.mark.parametrize(
    ("options", "step"),
    [
        ({"top": 2}, "still_promising"),
        ({"top": 2, "rank_by": "p_value", "baseline": "plain"}, "still_promising"),
        ({"min_lift": 1.2}, "optimistic_rules"),
        ({"max_p": 0.5, "adjust": False, "baseline": "plain"}, "optimistic_rules"),
        ({"top": 2, "max_consequent": 1}, "promising_consequents"),
        ({"non_redundant": True, "max_consequent": 1}, "counterexamples"),
    ],
)
def test_pruning_runs_and_keeps_the_rules_own_itemsets(con, request, caplog, options, step):
    store(con, "abcd×4, abc×2, ab, cde×3, de×2, e×3")
    unpruned = mine(con, **options).to_arrow().to_pylist()
    request.getfixturevalue("pruning_at_any_size")
    result = mine(con, **options)
    assert step in caplog.text
    assert result.to_arrow().to_pylist() == unpruned
    sides = [(rule["antecedent"], rule["consequent"]) for rule in unpruned]
    assert set(counts(result)) == {
        "".join(sorted(items)) for left, right in sides for items in (left, right, left + right)
    }


@pytest.mark.parametrize(
    ("options", "problem"),
    [({"min_lift": 1}, "more than 100,000 rules"), ({"top": 1, "rank_by": "imbalance"}, "to be judged")],
)
def test_a_sample_shows_that_there_are_too_many_rules(con, monkeypatch, caplog, options, problem):
    monkeypatch.setattr(explosion, "SAMPLE_RULES", 100_000)
    monkeypatch.setattr(explosion, "MAX_RESULTS", 0)
    store(con, [range(15)] * 2)
    with pytest.raises(TooManyResults, match=problem), caplog.at_level(logging.DEBUG, "sqlrules"):
        mine(con, max_results=100_000, **options)
    assert "parts AS" in caplog.text


def test_a_samples_best_rules_are_no_sign_of_too_many(con, monkeypatch):
    monkeypatch.setattr(explosion, "SAMPLE_RULES", 5_000)
    assert len(mine(con, [range(11)] * 2 + [[99]], top=2_000, max_results=4_000, rank_by="imbalance")) == 2_000


def test_all_itemsets_are_searched_if_those_of_each_consequent_are_too_many(con, pruning_at_any_size):
    assert len(mine(con, [range(8)] * 2, top=3, max_consequent=1, min_length=4, max_results=255)) == 3

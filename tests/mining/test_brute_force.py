"""Every way of counting equals brute force, down to counts and rule ids."""

import oracle
import pytest
from helpers import mine, mine_itemsets, store_rows
from hypothesis import given
from strategies import random_options, random_sales, random_thresholds, seeds

from sqlrules.itemsets import limits
from sqlrules.itemsets.apriori import costs, dense, sparse
from sqlrules.itemsets.fpgrowth import decoding, growth
from sqlrules.itemsets.fpgrowth import engine as fpgrowth
from sqlrules.rules import generate, select
from sqlrules.transactions import local, search_weights

NEVER = 1e9

# Small data takes the paths of large data when the limits that choose them are moved.
METHODS = {
    "auto": ("auto", []),
    "sparse": ("apriori", [(costs, "sparse_level", lambda *_: -1)]),
    "giants": (
        "apriori",
        [(costs, "sparse_level", lambda *_: -1), (sparse, "_GIANT_ITEMS", 3), (sparse, "_CHUNK_PAIRS", 12)],
    ),
    "dense": ("apriori", [(costs, "sparse_level", lambda *_: NEVER), (dense, "_CHUNK_SUBSETS", 25)]),
    "sparse then dense": (
        "apriori",
        [
            (costs, "dense_level", lambda candidates, _: NEVER if candidates.size < 4 else -1),
            (dense, "_BLOCK_BASKETS", 4),
            (dense, "_LEAST_BLOCK_BASKETS", 1),
            (dense, "_LEAST_MERGE_GAIN", 1.5),
        ],
    ),
    "one tree": ("fpgrowth", []),
    "tiny batches": (
        "fpgrowth",
        [
            (fpgrowth, "BATCH_LINES", 3),
            (decoding, "BATCH_ITEMSETS", 7),
            (growth, "_FIRST_BUFFER", 2),
            (generate, "CHUNK_CANDIDATES", 90),
            (select, "CHUNK_CANDIDATES", 5),
            (local, "all_distinct", lambda *_: False),
        ],
    ),
    "shards": ("fpgrowth", [(limits, "_MOST_NODES", 12)]),
}


@pytest.fixture(params=METHODS)
def engine(request, monkeypatch):
    name, patches = METHODS[request.param]
    monkeypatch.setattr(search_weights, "_COMMON_SHARE", 0.5 if request.param == "auto" else 99)
    for patch in patches:
        monkeypatch.setattr(*patch)
    return name


def assert_same(result, part, expected):
    def key(row):
        return repr([row.get(name) for name in ("segment", "rule_id", "items")])

    found, expected = sorted(result.to_arrow(part).to_pylist(), key=key), sorted(expected, key=key)
    p_values = [[row.pop("p_value", 0) for row in rows] for rows in (found, expected)]
    assert found == expected
    assert p_values[0] == pytest.approx(p_values[1], rel=1e-10)


@given(rng=seeds)
def test_plain_runs(shared_con, engine, rng):
    rows, options = random_sales(rng), random_thresholds(rng) | {"min_confidence": rng.choice([0, 0.5, 0.75, 1])}
    store_rows(shared_con, rows)
    result = mine(shared_con, engine=engine, **options)
    assert_same(result, "itemsets", oracle.expected("itemsets", rows, options))
    assert_same(result, "rules", oracle.expected("rules", rows, options))


@given(rng=seeds)
def test_rules_with_any_options(shared_con, engine, rng):
    rows = random_sales(rng, most_items=6)
    options = random_options(rng, "rules", rows)
    store_rows(shared_con, rows)
    assert_same(mine(shared_con, engine=engine, **options), "rules", oracle.expected("rules", rows, options))


@given(rng=seeds)
def test_itemsets_with_any_options(shared_con, engine, rng):
    rows = random_sales(rng, most_items=6)
    options = random_options(rng, "itemsets", rows)
    store_rows(shared_con, rows)
    result = mine_itemsets(shared_con, engine=engine, **options)
    assert_same(result, "itemsets", oracle.expected("itemsets", rows, options))

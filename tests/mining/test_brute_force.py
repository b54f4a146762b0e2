"""Every way of counting equals brute force, down to counts and rule ids."""

import random
import re
from typing import NamedTuple

import oracle
import pytest
from helpers import assert_same, mine, mine_itemsets, store_rows
from hypothesis import given
from strategies import random_options, random_sales, random_thresholds, seeds

from sqlrules.db.session import log
from sqlrules.itemsets import limits
from sqlrules.itemsets.apriori import costs, dense, sparse
from sqlrules.itemsets.fpgrowth import batches, building, decoding, worker
from sqlrules.rules import generate
from sqlrules.transactions import local, search_weights

NEVER = 1e9
SEEDS_FOR_EVERY_PATH = (85, 1)


class Method(NamedTuple):
    """Small data takes the paths of large data when the limits that choose them are moved."""

    engine: str
    patches: list
    signs: list  # patterns that the trace of the plain runs must each match, to prove that the paths ran
    never: str | None = None


METHODS = {
    "auto": Method("auto", [], ["Engine: (apriori|fpgrowth), as "]),
    "sparse": Method("apriori", [(costs, "sparse_level", lambda *_: -1)], ["_pruned_members"], never="_item_bitmaps"),
    "giants": Method(
        "apriori",
        [(costs, "sparse_level", lambda *_: -1), (sparse, "_GIANT_ITEMS", 3), (sparse, "_CHUNK_PAIRS", 12)],
        ["without_giants", r"WHERE a % \d+ IS NOT DISTINCT FROM 1"],
        never="_item_bitmaps",
    ),
    "dense": Method(
        "apriori",
        [(costs, "sparse_level", lambda *_: NEVER), (dense, "_CHUNK_SUBSETS", 25)],
        ["_level_bitmaps", r"WHERE key % \d+ IS NOT DISTINCT FROM 1"],
        never="counted_in_baskets",
    ),
    "sparse then dense": Method(
        "apriori",
        [
            (costs, "dense_level", lambda candidates, _: NEVER if candidates.size < 4 else -1),
            (dense, "_BLOCK_BASKETS", 4),
            (dense, "_LEAST_BLOCK_BASKETS", 1),
            (dense, "_LEAST_MERGE_GAIN", 1.5),
        ],
        [
            r"Level 3: \d+ candidates, sparse",
            r"Level 4: \d+ candidates, dense",
            "tid // [1-4] ",
            'merged_baskets" AS basket',
        ],
    ),
    "one tree": Method("fpgrowth", [], ["SELECT basket, rank"], never="shards of items"),
    "tiny batches": Method(
        "fpgrowth",
        [
            (building, "BATCH_LINES", 3),
            (decoding, "BATCH_ITEMSETS", 7),
            (worker, "_FIRST_BUFFER", 2),
            (generate, "CHUNK_CANDIDATES", 40),
            (local, "all_distinct", lambda *_: False),
        ],
        [
            "a basket was regrouped",
            "a later batch was decoded",
            "the workspace grew",
            r"dense_rank\(\)",
            r"hash\(itemset_key, 1\) % \d+ IS NOT DISTINCT FROM 1",
            r"hash\(itemset_key, 2\) % \d+ IS NOT DISTINCT FROM 1",
        ],
    ),
    "shards": Method(
        "fpgrowth", [(limits, "_MOST_NODES", 12), (building, "BATCH_LINES", 9)], [r"[2-9] shards of items"]
    ),
}


@pytest.fixture
def trace(monkeypatch):
    """All that is logged, and the steps of FP-growth that log nothing."""
    lines = []

    def watch(module, name, line):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *args: lines.append(line(*args)) or original(*args))

    for level in ("debug", "info"):
        watch(log, level, lambda message, *values: message % values)
    watch(batches, "_regrouped", lambda *_: "a basket was regrouped")
    watch(decoding, "decode_itemsets", lambda _found, start, *_: "a later batch was decoded" if start else "")
    watch(worker, "allocate", lambda size, _: "the workspace grew" if size > worker._FIRST_BUFFER else "")
    return lines


@pytest.fixture(params=METHODS)
def method(request, monkeypatch, trace):
    method = METHODS[request.param]
    monkeypatch.setattr(search_weights, "_COMMON_SHARE", 0.5 if request.param == "auto" else 99)
    for patch in method.patches:
        monkeypatch.setattr(*patch)
    yield method
    assert not (method.never and ran(method.never, trace))


def ran(sign, trace):
    return any(map(re.compile(sign).search, trace))


def test_plain_runs_take_the_methods_paths(shared_con, method, trace):
    for rng in map(random.Random, SEEDS_FOR_EVERY_PATH):
        rows, options = random_sales(rng), random_thresholds(rng) | {"min_confidence": rng.choice([0, 0.5, 0.75, 1])}
        store_rows(shared_con, rows)
        result = mine(shared_con, engine=method.engine, **options)
        assert_same(result, "itemsets", oracle.expected("itemsets", rows, options))
        assert_same(result, "rules", oracle.expected("rules", rows, options))
    assert [sign for sign in method.signs if not ran(sign, trace)] == []


@given(rng=seeds)
def test_any_options(shared_con, method, rng):
    rng = random.Random(f"{rng.random()} {method.signs}")  # so that each method meets other examples
    kind, call = rng.choice([("rules", mine), ("rules", mine), ("itemsets", mine_itemsets)])
    rows = random_sales(rng, most_items=6)
    options = random_options(rng, kind, rows)
    store_rows(shared_con, rows)
    assert_same(call(shared_con, engine=method.engine, **options), kind, oracle.expected(kind, rows, options))

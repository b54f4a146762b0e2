"""Rules against chance by basket size."""

import statistics
from collections import Counter

import numpy as np
import pytest
from helpers import mine, rules, store

import sqlrules
from benchmarks.synthetic import plant_group, shuffle, uneven_baskets
from sqlrules.counting import integer_baskets

COLUMNS = {"basket": "basket", "item": "item"}


def numbered_lines(baskets):
    lines = [(place, item) for place, basket in enumerate(baskets) for item in sorted(basket)]
    places, items = zip(*lines, strict=True)
    return np.array(places), np.unique(items, return_inverse=True)[1]


@pytest.fixture(scope="module")
def baskets():
    made = uneven_baskets(0, baskets=2500, items=80)
    plant_group(made, ["x", "y", "z"], 0.1, seed=1)
    return made


@pytest.mark.parametrize("seed", range(2))
def test_shuffled_baskets_give_no_finding(con, baskets, seed):
    con.register("shuffled", shuffle(*numbered_lines(baskets), seed))
    con.execute("CREATE TABLE sales AS SELECT *, item % 2 AS family FROM shuffled")
    options = {"min_count": 20, "min_confidence": 0.3, "max_length": 3}
    assert len(mine(con, max_p=0.05, **options)) == 0
    assert len(sqlrules.themes(con, "sales", **COLUMNS)) == 0
    assert len(sqlrules.substitutes(con, "sales", **COLUMNS, within="family")) == 0
    assert len(mine(con, max_p=0.05, baseline="plain", **options)) > 1000

    mine(con, rank_by="adjusted_lift", **options)
    common = "SELECT median(adjusted_lift), median(lift) FROM rules WHERE expected_count > 30"
    adjusted, plain = con.execute(common).fetchall()[0]
    assert adjusted == pytest.approx(1, abs=0.05)
    assert plain > 2


def test_expected_counts_are_the_mean_counts_of_shuffled_copies(con):
    baskets = uneven_baskets(1, baskets=600, items=30)
    places, items = numbered_lines(baskets)
    store(con, [items[places == place].tolist() for place in range(len(baskets))])
    found = mine(con, min_count=20, min_confidence=0, max_length=2, rank_by="adjusted_lift").to_arrow().to_pylist()
    together = []
    for seed in range(40):
        holds = np.zeros((len(baskets), 30))
        holds[places, shuffle(places, items, seed)["item"].to_numpy()] = 1
        together.append(holds.T @ holds)
    mean = np.mean(together, axis=0)
    ratios = [rule["expected_count"] / mean[rule["antecedent"][0], rule["consequent"][0]] for rule in found]
    assert len(ratios) > 100
    assert statistics.mean(ratios) == pytest.approx(1, abs=0.015)
    assert ratios == pytest.approx([1] * len(ratios), abs=0.1)


def test_a_planted_group_stands_out(con, baskets):
    found = rules(mine(con, baskets, min_count=10, min_confidence=0.3, max_p=0.05, non_redundant=True, max_length=3))
    clear = {name for name, rule in found.items() if rule["adjusted_lift"] > 1.5}
    assert {"x>y", "y>z", "z>x"} <= clear
    assert [name for name in clear if "item" in name] == []
    assert found["x>y"]["adjusted_lift"] == pytest.approx(found["x>y"]["count"] / found["x>y"]["expected_count"])
    assert found["x>y"]["expected_count"] == found["y>x"]["expected_count"]


def test_baskets_of_one_size_get_the_plain_baseline(con):
    found = rules(mine(con, "ab×9, cd×8, ac×2", max_p=1, adjust=False))
    assert [rule["adjusted_lift"] for rule in found.values()] == pytest.approx([r["lift"] for r in found.values()])
    assert rules(mine(con, max_p=1, adjust=False, baseline="size"))["a>b"]["adjusted_lift"] > found["a>b"]["lift"]


def test_weights_batches_and_recounts_change_nothing(con, baskets, monkeypatch):
    store(con, baskets[:800])
    con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, 1 + basket % 2 AS times, basket % 90 AS buyer FROM sales")
    con.execute(
        "CREATE TABLE repeated AS FROM sales UNION ALL SELECT -basket, item, 1, buyer FROM sales WHERE times = 2"
    )
    options = {**COLUMNS, "min_count": 30, "max_length": 4, "rank_by": "adjusted_lift", "customer": "buyer"}
    expected = sqlrules.mine(con, "repeated", **options).to_arrow()
    monkeypatch.setattr(integer_baskets, "_BYTES_PER_LINE", 10**6)
    result = sqlrules.mine(con, "sales", weight="times", **options)
    assert expected.num_rows > 100
    for found in (result.to_arrow(), result.evaluate()):
        by_id = [table.sort_by("rule_id") for table in (found, expected)]
        for column in ("count", "customers", "expected_count", "p_value"):
            assert by_id[0][column].to_pylist() == pytest.approx(by_id[1][column].to_pylist(), rel=1e-6)


def test_customers_are_distinct_buyers(con, baskets):
    store(con, baskets[:300])
    con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, nullif(basket % 12, 0) AS buyer FROM sales")
    options = {"min_count": 8, "max_length": 3, "customer": "buyer"}
    found = mine(con, **options).to_arrow().to_pylist()
    for rule in found:
        items = {*rule["antecedent"], *rule["consequent"]}
        buyers = Counter(place % 12 or -place - 1 for place, basket in enumerate(baskets[:300]) if items <= basket)
        assert rule["customers"] == len(buyers)
    enough = {rule["rule_id"] for rule in found if rule["customers"] >= 9}
    assert 0 < len(enough) < len(found)
    assert set(mine(con, min_customers=9, **options).to_arrow()["rule_id"].to_pylist()) == enough

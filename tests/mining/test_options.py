"""What the property tests do not reach: the errors of each option, real data, and very large numbers."""

import random
from fractions import Fraction

import numpy as np
import oracle
import pytest
from helpers import mine, rules, store, store_rows
from scipy.stats import hypergeom

from sqlrules import SqlRulesError
from sqlrules.chance.fisher import log_tail


@pytest.mark.parametrize("option", ["antecedent", "consequent", "containing"])
def test_an_unknown_item_offers_near_ones(con, option):
    with pytest.raises(
        SqlRulesError, match=f"{option}: the item 'Mlk' is not in the data. The nearest items are 'milk'"
    ):
        mine(con, [["bread", "milk", "tea"]] * 2, **{option: ["Mlk"]})


def test_named_items_are_read_in_the_columns_type_and_never_rounded(con):
    store(con, [[1, 2]] * 2)
    assert mine(con, consequent=["2"]).to_arrow()["consequent"].to_pylist() == [[2]]
    for stranger in (1.5, "two"):
        with pytest.raises(SqlRulesError, match="not in the data"):
            mine(con, consequent=[stranger])


@pytest.mark.parametrize(
    ("weights", "fault"),
    [
        ((None, 1), "NULL"),
        ((-1, -1), "negative"),
        ((1.5, 1.5), "fractional"),
        ((1, 2), "both 1"),
        ((1e30,) * 2, "large"),
    ],
)
def test_a_bad_weight_shows_its_basket(con, weights, fault):
    bad = [{"basket": "B7", "item": item, "n": weight} for item, weight in zip("ab", weights, strict=True)]
    store_rows(con, [{"basket": "A1", "item": "a", "n": 1.0}, *bad])
    with pytest.raises(SqlRulesError, match=f"basket B7 has .*{fault}"):
        mine(con, weight="n")


def test_lift_is_rounded_once_even_where_products_outgrow_a_double(con, engine):
    rng = random.Random(1)
    baskets = [(rng.sample("abcdef", rng.randint(1, 4)), rng.randrange(10 ** rng.randint(1, 12))) for _ in range(60)]
    rows = [{"basket": key, "item": item, "n": n} for key, (items, n) in enumerate(baskets) for item in items]
    store_rows(con, rows)
    options = {"weight": "n", "min_count": 1, "min_confidence": 0}
    found = mine(con, engine=engine, **options).to_arrow().to_pylist()
    assert {r["rule_id"]: r for r in found} == {r["rule_id"]: r for r in oracle.expected("rules", rows, options)}


def test_labels_are_the_commonest_names_and_are_shown(con):
    named = [(1, 7, "Tea"), (1, 8, "Mug"), (2, 7, "Tea"), (2, 8, None), (3, 7, "tea?")]
    store_rows(con, [dict(zip(("basket", "item", "name"), row, strict=True)) for row in named])
    assert "Mug         Tea" in str(mine(con, labels="name"))
    assert con.execute("FROM rules_labels ORDER BY item").fetchall() == [(7, "Tea"), (8, "Mug")]


def test_auto_support_needs_a_measure_that_support_bounds(con):
    with pytest.raises(SqlRulesError, match="rank_by='leverage' or 'support'"):
        mine(con, "ab", min_support="auto", top=3)


def test_p_values_agree_with_scipy_down_to_1e_300():
    rng, tables = np.random.default_rng(0), []
    for total in (10, 200, 10_000, 1_000_000):
        for _ in range(150):
            left, right = np.ceil(total ** rng.uniform(0.2, 1, 2))
            mean = left * right / total
            both = np.round(mean + (np.sqrt(mean) + 1) * rng.uniform(-8, 45))
            tables.append((np.clip(both, max(1, left + right - total), min(left, right)), left, right, total))
    both, left, right, total = np.array(tables).T
    theirs, ours = hypergeom.sf(both - 1, total, right, left), np.exp(log_tail(both, left, right, total, lambda: None))
    in_range = theirs >= 1e-300
    assert theirs[in_range].min() < 1e-280
    np.testing.assert_allclose(ours[in_range], theirs[in_range], rtol=1e-9)


@pytest.mark.parametrize("table", [(3, 40, 10**11, 10**13), (60, 100, 5 * 10**11, 10**12), (2, 2, 90, 10**9)])
def test_p_values_keep_their_digits_for_vast_n(table):
    ours = np.exp(log_tail(*(np.array([float(count)]) for count in table), lambda: None))
    assert ours[0] == pytest.approx(float(oracle.fisher(*table)), rel=1e-11, abs=0)


def test_a_p_value_on_the_threshold_passes(con):
    assert oracle.fisher(3, 3, 3, 6) == Fraction(1, 20)
    assert rules(mine(con, "ab×3, c×3", max_p=0.05, adjust=False, baseline="plain"))["a>b"]["p_value"] == 0.05


@pytest.fixture
def groceries(con, data):
    con.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(data / "groceries.parquet")])
    return con


def test_levels_on_groceries_equal_counting_the_widened_baskets(groceries, engine):
    rows, holders, kin = groceries.sql("FROM sales").fetchall(), {}, set()
    for basket, item, level2, level1 in rows:
        nodes = item, f"level2={level2}", f"level1={level1}"
        kin |= set(oracle.subsets(nodes, 2, 2))
        for node in nodes:
            holders[node] = holders.get(node, 0) | 1 << basket
    expected, frontier = {}, {(): -1}
    while frontier := {
        (*items, node): both
        for items, baskets in frontier.items()
        for node in holders
        if (not items or node > items[-1])
        and (both := baskets & holders[node]).bit_count() / 9835 >= 0.02
        and not any(frozenset((node, other)) in kin for other in items)
    }:
        expected |= {items: baskets.bit_count() for items, baskets in frontier.items()}
    found = mine(groceries, levels=["level2", "level1"], min_support=0.02, engine=engine).to_arrow("itemsets")
    assert {tuple(row["items"]): row["count"] for row in found.to_pylist()} == expected


def test_each_segment_equals_mining_it_alone(groceries, engine):
    groceries.execute("CREATE OR REPLACE TABLE sales AS SELECT *, nullif(basket % 7 // 3, 0) AS part FROM sales")
    options = {"min_support": 0.004, "min_confidence": 0.3, "max_p": 0.05, "engine": engine}
    together = mine(groceries, segment="part", **options).to_arrow().to_pylist()
    for part in (None, 1, 2):
        alone = mine(groceries, where=f"part IS NOT DISTINCT FROM {part or 'NULL'}", **options).to_arrow().to_pylist()
        assert [row for row in together if row["segment"] == part] == [{"segment": part, **row} for row in alone] != []


def test_weight_equals_repeating_the_baskets(groceries, engine):
    groceries.execute("CREATE OR REPLACE TABLE sales AS SELECT *, basket % 4 AS times FROM sales")
    weighted = mine(groceries, weight="times", min_support=0.003, engine=engine).to_arrow()
    groceries.execute("CREATE OR REPLACE TABLE sales AS SELECT *, unnest(range(times)) AS copy FROM sales")
    assert weighted == mine(groceries, basket=["basket", "copy"], min_support=0.003, engine=engine).to_arrow()
    assert len(weighted) > 100


def test_auto_support_finds_what_a_low_threshold_finds(groceries, engine):
    options = {"top": 200, "rank_by": "leverage", "min_confidence": 0.3, "engine": engine}
    assert (
        mine(groceries, min_support="auto", **options).to_arrow() == mine(groceries, min_count=10, **options).to_arrow()
    )

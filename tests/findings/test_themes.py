"""Themes and substitutes: what is planted is found, and nothing else."""

import random

import pytest
from helpers import cli, store

import sqlrules
from benchmarks.synthetic import plant_group, uneven_baskets
from sqlrules import SqlRulesError
from sqlrules.counting import integer_baskets

COLUMNS = {"basket": "basket", "item": "item"}
GROUPS = [[f"{name} {place}" for place in range(size)] for name, size in (("a", 2), ("b", 3), ("c", 6), ("d", 12))]


def themes(con, source="sales", **options):
    return sqlrules.themes(con, source, **COLUMNS | options).to_arrow().to_pylist()


def substitutes(con, **options):
    return sqlrules.substitutes(con, "sales", **COLUMNS, **{"within": "kind", **options}).to_arrow().to_pylist()


def groups_of(rows):
    return sorted(sorted(row["items"]) for row in rows)


@pytest.fixture(scope="module")
def planted():
    baskets = uneven_baskets(0, baskets=8000, items=120)
    for seed, group in enumerate(GROUPS):
        plant_group(baskets, group, 0.05, seed)
    return baskets


def test_each_planted_group_is_one_theme_whole_and_alone(con, planted):
    store(con, planted)
    found = themes(con, amount="1 + basket % 3")
    assert groups_of(found) == sorted(map(sorted, GROUPS))
    assert [row["theme"] for row in found] == [1, 2, 3, 4]
    for row in found:
        held = [len(basket.intersection(row["items"])) for basket in planted]
        assert row["size"] == len(row["items"])
        assert row["baskets"] == sum(count >= 2 for count in held)
        assert row["amount"] == sum(count * (1 + place % 3) for place, count in enumerate(held) if count >= 2)
        assert row["count"] == sum(basket.issuperset(row["items"][:2]) for basket in planted)
    listed = con.execute("SELECT list(item ORDER BY item) FROM themes_items GROUP BY theme").fetchall()
    assert sorted(items for (items,) in listed) == groups_of(found)
    assert groups_of(themes(con, n=2)) == groups_of(found[:2])


def test_sets_that_swell_their_baskets_make_no_theme_of_the_rest(con):
    rng, sets = random.Random(0), [[f"{name}{place}" for place in range(4)] for name in "abcde"]
    baskets = [[str(item) for item in rng.sample(range(100), rng.choice([2, 2, 3, 3, 3, 40]))] for _ in range(4000)]
    store(con, [basket + (rng.choice(sets) if rng.random() < 0.4 else []) for basket in baskets])
    assert groups_of(themes(con)) == sets


def test_a_bag_goes_with_nothing(con):
    rng = random.Random(0)
    store(con, [rng.sample(range(20), rng.choice([1, 1, 1, 2])) + [-1] * rng.randint(0, 1) for _ in range(8000)])
    assert themes(con) == []


def test_excluded_items_are_in_no_theme(con):
    store(con, "abc×60, defgh×40, ij×30")
    assert groups_of(themes(con, exclude=["a", "i"])) == [list("bc"), list("defgh")]


def test_a_shop_of_nothing_but_themes(con):
    store(con, "abc×60, defgh×40, ij×30")
    assert groups_of(themes(con)) == [list("abc"), list("defgh"), list("ij")]


def test_each_segment_has_the_themes_of_its_own_baskets(con, planted, monkeypatch):
    store(con, planted[:3000])
    con.execute("""
        CREATE OR REPLACE TABLE sales AS SELECT *, nullif(basket % 2, 0) AS shop, 1 + basket % 3 AS times FROM sales
        WHERE NOT (item LIKE 'd%' AND basket % 2 = 0)""")
    alone = {shop: themes(con, weight="times", where=f"basket % 2 = {shop or 0}") for shop in (1, None)}
    monkeypatch.setattr(integer_baskets, "_BYTES_PER_LINE", 10**5)
    together = themes(con, weight="times", segment="shop")
    for shop, rows in alone.items():
        found = [dict(row) for row in together if row["segment"] == shop]
        assert len(found) == len(rows) > 1
        for one, other in zip(found, rows, strict=True):
            assert (one.pop("segment"), one.pop("items")) == (shop, other.pop("items"))
            assert one == pytest.approx(other, rel=1e-6)


def test_a_few_buyers_habit_makes_no_theme(con, planted):
    store(con, planted[:3000] + [{"tea", "string", "wax"}] * 90)
    buyer = "CASE WHEN basket < 3000 THEN 1 + basket % 700 ELSE 1000 + basket % 3 END"
    con.execute(f"CREATE OR REPLACE TABLE sales AS SELECT *, {buyer} AS buyer FROM sales")
    assert ["string", "tea", "wax"] in groups_of(themes(con))
    assert groups_of(themes(con, customer="buyer")) == sorted(map(sorted, GROUPS))


def test_substitutes_that_never_meet_are_found_and_no_others(con):
    rng, baskets = random.Random(0), uneven_baskets(2, baskets=8000, items=40)
    for basket in baskets:
        for pair in (["cola", "pepper cola"], ["rye", "soap"]):
            if rng.random() < len(basket) / 30:
                basket.add(rng.choice(pair))
    plant_group(baskets, GROUPS[-1], 0.3, seed=0)
    store(con, baskets)
    kind = "if(item = 'soap' OR item LIKE 'd %', item, 'food')"
    con.execute(f"CREATE OR REPLACE TABLE sales AS SELECT *, {kind} AS kind FROM sales")
    con.execute("UPDATE sales SET kind = 'food' WHERE rowid = (SELECT min(rowid) FROM sales WHERE item = 'soap')")
    assert substitutes(con, exclude="cola") == []
    (row,) = substitutes(con)
    counts = [sum(item in basket for basket in baskets) for item in ("cola", "pepper cola")]
    assert list(row.values())[:6] == ["cola", "pepper cola", "food", 0, *counts]
    assert (row["adjusted_lift"], row["expected_count"] > 20, row["p_value"] < 1e-9) == (0, True, True)


@pytest.mark.parametrize("baskets", ["a", "a×5, b×5", "ab×9", "abc, abc, d"])
@pytest.mark.parametrize("options", [{}, {"segment": "kind"}, {"max_p": 0}, {"baseline": "plain"}])
def test_too_little_data_gives_an_empty_result_and_says_so(con, caplog, baskets, options):
    store(con, baskets)
    con.execute("ALTER TABLE sales ADD COLUMN kind TEXT DEFAULT 'all'")
    assert themes(con, customer="kind", **options) == substitutes(con, **options) == []
    assert "No theme was found" in caplog.text
    assert "No substitutes were found" in caplog.text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"n": 0}, "n must"),
        ({"amount": "prise"}, "prise"),
        ({"customer": "who"}, "who"),
        ({"baseline": "x"}, "baseline"),
    ],
)
def test_bad_options_are_named(con, options, cause):
    store(con, "ab×3")
    with pytest.raises(SqlRulesError, match=cause):
        themes(con, **options)


def test_groceries_read_well(con, data):
    con.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(data / "groceries.parquet")])
    found = groups_of(themes(con))
    assert any({"baking powder", "flour", "sugar"} <= set(items) for items in found)
    assert ["ham", "processed cheese", "white bread"] in found
    assert ("UHT-milk", "whole milk") in [(row["item"], row["other"]) for row in substitutes(con, within="level1")]


def test_the_command(con, path):
    store(con, "abc×60, de×40, f×30")
    con.close()
    printed = cli("themes", path, "sales", "--basket=basket", "--item=item", "--amount=2", check=True).stdout
    assert "2 themes" in printed
    assert sqlrules.load(path, "themes").to_arrow()["amount"].to_pylist() == [360, 160]

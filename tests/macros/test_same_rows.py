"""The macros give the rows of `mine` and `mine_itemsets`, in the same columns and types."""

import random

import pytest
from helpers import mine, mine_itemsets, store, store_rows
from hypothesis import given
from strategies import random_sales, random_thresholds, seeds
from trust.test_callers_connection import SETTINGS, TYPES

from sqlrules.db.render import snippet
from sqlrules.macros import install, search

PARAMETERS = {"min_count": "min_baskets", "segment": "segment_column"}


def table(con, query):
    relation = con.sql(query)
    return relation.columns, relation.types, sorted(relation.fetchall(), key=repr)


def by_macro(con, kind, **options):
    arguments = "".join(f", {PARAMETERS.get(name, name)} := {value!r}" for name, value in options.items())
    return table(con, f"FROM sqlrules_{'mine' if kind == 'rules' else kind}('sales', 'basket', 'item'{arguments})")


def by_python(con, kind, **options):
    (mine if kind == "rules" else mine_itemsets)(con, **options)
    return table(con, f"FROM {kind}")


def assert_same(con, kind, **options):
    found = by_macro(con, kind, **options)
    assert found == by_python(con, kind, **options)
    return found[2]


def random_options(rng, kind):
    choices = {"segment": "store", "max_length": rng.randint(2, 4), "max_results": 5000}
    if kind == "rules":
        choices |= {
            "min_confidence": rng.choice([0, 0.3, 2 / 3, 1]),
            "min_lift": rng.choice([1, 1.1, 1.5]),
            "max_consequent": rng.randint(1, 2),
        }
    return random_thresholds(rng) | {name: value for name, value in choices.items() if rng.random() < 0.4}


@pytest.mark.parametrize("kind", ["rules", "itemsets"])
@given(rng=seeds)
def test_random_sales(shared_con, kind, rng):
    store_rows(shared_con, random_sales(rng))
    assert_same(shared_con, kind, **random_options(rng, kind))


@pytest.mark.parametrize("first_dense", [3, *(pytest.param(level, marks=pytest.mark.slow) for level in (1, 2, 64))])
def test_bitmaps_take_over_at_any_level(con, monkeypatch, first_dense):
    """With giants, several blocks to a bitmap, and baskets that repeat enough to be merged or do not."""
    monkeypatch.setattr("sqlrules.macros.plan._sparse_is_quicker", lambda: snippet(f"size < {first_dense}"))
    monkeypatch.setattr(search, "_GIANT_ITEMS", 5)
    monkeypatch.setattr(search, "_BITMAP_BITS", 128)
    install(con)
    rng = random.Random(first_dense)
    for items in ("abcde", "abcdefghij"):
        rows = [
            {"basket": basket, "item": item, "store": basket % 2}
            for basket in range(900)
            for item in items
            if rng.random() < (1 if item == "a" else 0.6)
        ]
        store_rows(con, rows)
        assert max(size for _, _, size, *_ in assert_same(con, "itemsets", min_support=0.08, segment="store")) > 4


def test_the_callers_settings_change_nothing(con):
    rng = random.Random(5)
    choices = {"basket": "xXyYzZ", "item": "aAbBeé", "store": ["n", "N", None]}
    store_rows(con, [{name: rng.choice(values) for name, values in choices.items()} for _ in range(60)])
    cases = [{"min_count": 1, "segment": "store", "min_lift": 1.1}, {"min_support": 0.3, "min_confidence": 0.7}]
    expected = [by_python(con, "rules", **options) for options in cases]
    con.execute("CREATE SCHEMA elsewhere; " + "; ".join(f"SET {setting}" for setting in SETTINGS))
    assert [by_macro(con, "rules", **options) for options in cases] == expected
    assert all(rows for _, _, rows in expected)


def test_a_columns_collation_merges_nothing(shared_con):
    shared_con.execute("CREATE OR REPLACE TABLE sales (basket TEXT COLLATE NOCASE, item TEXT COLLATE NOCASE)")
    shared_con.execute("INSERT INTO sales VALUES ('x', 'a'), ('x', 'A'), ('X', 'a'), ('X', 'A')")
    assert len(assert_same(shared_con, "rules")) == 2


def test_the_time_zone_changes_no_rule_id(con):
    con.execute("CREATE TABLE sales AS SELECT b AS basket, to_timestamp(i) AS item FROM range(2) x(b), range(2) y(i)")
    con.execute("SET TimeZone = 'Asia/Tokyo'")
    expected = sorted(mine(con).to_arrow()["rule_id"].to_pylist())
    found = con.sql("SELECT rule_id FROM sqlrules_mine('sales', 'basket', 'item') ORDER BY 1").fetchall()
    assert [rule_id for (rule_id,) in found] == expected


@pytest.mark.parametrize(
    "kind", [kind if kind.startswith("ENUM") else pytest.param(kind, marks=pytest.mark.slow) for kind in TYPES]
)
def test_every_ordinary_type_works_as_item_basket_and_segment(shared_con, kind):
    values = TYPES[kind]
    shared_con.execute(f"CREATE OR REPLACE TABLE sales (basket {kind}, item {kind}, part {kind})")
    shared_con.executemany("INSERT INTO sales VALUES (?, ?, ?)", [(b, i, values[0]) for b in values for i in values])
    assert len(assert_same(shared_con, "rules", segment="part")) == 2


@pytest.mark.parametrize("rows", ["false", "item = 'a'", "basket = 0"])
def test_nothing_to_find(shared_con, rows):
    store(shared_con, "ab×2")
    shared_con.execute(f"DELETE FROM sales WHERE NOT ({rows})")
    assert by_macro(shared_con, "rules")[2] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "kind", "options"),
    [
        ("groceries", "rules", {"min_support": 0.001, "min_lift": 3}),
        ("retail", "rules", {"min_count": 60, "max_length": 4}),
        ("chess", "rules", {"min_support": 0.8, "min_confidence": 0.99, "max_consequent": 3}),
        ("mushroom", "itemsets", {"min_support": 0.2}),
        ("connect", "itemsets", {"min_support": 0.9}),
        ("t10i4d100k", "itemsets", {"min_support": 0.002}),
        ("online_retail", "rules", {"min_support": 0.01}),
        ("online_retail", "itemsets", {"min_support": 0.02, "min_count": 15, "segment": "Country"}),
    ],
)
def test_public_data(con, data, name, kind, options):
    columns = "InvoiceNo AS basket, Description AS item, Country" if name == "online_retail" else "*"
    con.execute(f"CREATE TABLE sales AS SELECT {columns} FROM '{data / name}.parquet'")
    assert len(assert_same(con, kind, **options)) > 300

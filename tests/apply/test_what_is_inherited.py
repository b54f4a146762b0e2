"""Applying rules reads the very source that was mined, with the options that still mean the same."""

from pathlib import Path

import pytest
from helpers import mine, store, store_rows

import sqlrules
from sqlrules import SqlRulesError

LINES = "basket,item\n1,a\n1,b\n2,a\n2,b\n"
QUERIES = [
    "SELECT * FROM 'orders.csv'",
    "FROM orders.csv AS o -- as exported",
    "WITH o AS (FROM read_csv(['ord*.csv'], delim = ',')) SELECT * FROM o WHERE item <> 'orders.csv'",
]


@pytest.fixture
def mine_in_a(con, tmp_path, monkeypatch):
    """Mines in the folder a, and returns to its parent, which has a namesake of the file."""
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "orders.csv").write_text(LINES)
    (tmp_path / "orders.csv").write_text("basket,item\n1,a\n")

    def run(source):
        monkeypatch.chdir(tmp_path / "a")
        con.execute("CREATE VIEW orders_view AS FROM 'orders.csv'")
        result = sqlrules.mine(con, source(con) if callable(source) else source, basket="basket", item="item")
        monkeypatch.chdir(tmp_path)
        return result

    return run


@pytest.mark.parametrize(
    "source",
    [
        *QUERIES,
        "orders.csv",
        "orders_view",
        "FROM read_csv('orders' || '.csv')",
        lambda con: con.read_csv("orders.csv"),
    ],
)
def test_the_mined_file_is_not_overwritten_from_another_folder(con, mine_in_a, source):
    result = mine_in_a(source)
    result.evaluate("orders.csv", into="recount")
    for each in (result, sqlrules.load(con, "recount")):
        with pytest.raises(SqlRulesError, match="source that was mined"):
            each.export("a/orders.csv")
    assert Path("a/orders.csv").read_text() == LINES


@pytest.mark.parametrize("source", QUERIES)
def test_the_mined_file_is_read_and_not_its_namesake(mine_in_a, source):
    assert mine_in_a(source).evaluate()["count"].to_pylist() == [2, 2]


def test_a_view_of_a_namesake_is_refused_with_advice_that_works(mine_in_a, tmp_path, monkeypatch):
    result = mine_in_a("orders_view")
    with pytest.raises(SqlRulesError, match=f"Run this from {tmp_path / 'a'}"):
        result.evaluate()
    monkeypatch.chdir("a")
    assert result.evaluate()["count"].to_pylist() == [2, 2]


def test_a_project_folder_may_move(tmp_path, monkeypatch):
    (folder := tmp_path / "old").mkdir()
    (folder / "orders.csv").write_text(LINES)
    monkeypatch.chdir(folder)
    sqlrules.mine("shop.duckdb", QUERIES[0], basket="basket", item="item")
    monkeypatch.chdir(folder.rename(tmp_path / "new"))
    assert sqlrules.load("shop.duckdb").evaluate()["count"].to_pylist() == [2, 2]


def test_a_read_only_file_is_not_replaced(con, tmp_path):
    (kept := tmp_path / "kept.csv").write_text("old")
    kept.chmod(0o444)
    with pytest.raises(SqlRulesError, match="read-only"):
        mine(con, "ab×2").export(kept)
    assert kept.read_text() == "old"


def test_options_of_an_invoice_are_not_those_of_a_customer(con):
    invoices = [(1, "ann", "ab", 1), (2, "ann", "cd", 2), (3, "bob", "ab", 3)]
    rows = [{"basket": key, "who": who, "item": item, "n": n} for key, who, items, n in invoices for item in items]
    store_rows(con, rows)
    result = mine(con, max_basket_size=2, weight="n", consequent="b")
    assert result.evaluate(basket="who")["baskets"].to_pylist() == [2]
    assert result.evaluate(basket="who", max_basket_size=2)["baskets"].to_pylist() == [1]
    assert result.evaluate(basket="BASKET")["baskets"].to_pylist() == [6]


def test_by_and_where_agree_under_a_cap(con):
    lines = [(key, item, 1) for key in (1, 2, 3) for item in "ab"] + [(3, "c", 2)]
    store_rows(con, [dict(zip(("basket", "item", "month"), line, strict=True)) for line in lines])
    result = mine(con, max_basket_size=2, consequent="b")
    by, where = (result.evaluate(**each).to_pylist()[0] for each in ({"by": "month"}, {"where": "month = 1"}))
    assert (by["count"], by["baskets"]) == (where["count"], where["baskets"]) == (3, 3)


@pytest.mark.parametrize(
    ("cart", "note"),
    [
        (["tonik"], "The item 'tonik' is not in the mined data. The nearest items are 'tonic'"),
        (["gin", "tonik"], "The item 'tonik' is not in the mined data."),
        (["GIN"], "It is the label of 'gin', and a cart holds items."),
        (["soap"], "The mined data has 'soap', but no rule offers anything more"),
    ],
)
def test_a_misspelt_item_is_told_from_one_without_a_rule(con, caplog, cart, note):
    store(con, [["gin", "tonic"], ["gin", "tonic"], ["soap"]])
    con.execute("ALTER TABLE sales ADD name TEXT; UPDATE sales SET name = upper(item)")
    mine(con, labels="name").recommend(cart)
    (record,) = caplog.records
    assert note in record.getMessage()

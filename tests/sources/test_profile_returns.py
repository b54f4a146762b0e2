"""`profile` points out returns, and its advice works."""

import ast
import re

import pyarrow as pa
import pytest

import sqlrules

KEYS = {"basket": "b", "item": "i"}


def sales(name, quantities=(1, 2, -1, -3, None)):
    return pa.table({"b": [1, 1, 2, 2, 3], "i": list("xyxyx"), name: list(quantities)})


def follow(con, source, **options):
    (note,) = sqlrules.profile(con, source, **KEYS, **options).notes
    assert "negative on 2 lines" in note
    where = ast.literal_eval(re.search(r"where=(.*)\.$", note)[1])
    after = sqlrules.profile(con, source, **KEYS, where=where)
    assert after.notes == ()
    return after.baskets


@pytest.mark.parametrize("kind", ["table", "text", "arrow", "pandas", "csv", "parquet", "json"])
def test_the_advice_leaves_out_the_returns_and_nothing_else(con, tmp_path, kind):
    table = sales("Order Qty")
    con.from_arrow(table).create("table")
    con.execute('CREATE TABLE text AS SELECT b, i, "Order Qty"::VARCHAR AS "Order Qty" FROM "table"')
    source = table if kind == "arrow" else table.to_pandas() if kind == "pandas" else kind
    if kind in ("csv", "parquet", "json"):
        source = tmp_path / f"sales.{kind}"
        con.execute(f"COPY \"table\" TO '{source}'")
    assert follow(con, source) == 2


def test_the_advice_keeps_the_given_where(con):
    assert follow(con, sales("Menge"), where="b = 1 OR b = 2") == 1


def test_decimal_commas(con, tmp_path):
    (file := tmp_path / "sales.csv").write_text("b;i;Quantité\n1;x;0,5\n2;x;-0,5\n2;y;-1\n", encoding="utf-8")
    assert follow(con, file) == 1


@pytest.mark.parametrize("name", ["longitude", "balance", "discount", "qty_in_stock", "unit_price"])
def test_other_negative_numbers_are_no_returns(con, name):
    assert sqlrules.profile(con, sales(name), **KEYS).notes == ()


@pytest.mark.parametrize("text", ["b,i,qty\n1,x\n1,y,1\n", "b,i,qty,qty\n1,x,1,1\n"])
def test_a_faulty_quantity_column_stops_no_profile(con, tmp_path, text):
    (file := tmp_path / "sales.csv").write_text(text)
    assert sqlrules.profile(con, file, **KEYS).baskets == 1

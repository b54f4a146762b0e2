"""Published and independently computed counts, through each kind of source."""

import csv

import duckdb
import pandas as pd
import polars as pl
import pytest
import xlsxwriter

import sqlrules


def rule_counts(source, **options):
    table = sqlrules.mine(":memory:", source, **options).to_arrow()
    return dict(zip(table["rule_id"].to_pylist(), table["count"].to_pylist(), strict=True))


@pytest.mark.slow
def test_groceries_in_every_form(data):
    options = {"min_support": 0.001, "max_consequent": 1}
    expected = rule_counts(data / "groceries_baskets.csv", shape="baskets", **options)
    assert len(expected) == 5668
    with (data / "groceries_baskets.csv").open() as file:
        baskets = [[item.strip() for item in row if item] for row in csv.reader(file)]
    lines = pd.DataFrame([(key, item) for key, items in enumerate(baskets) for item in items], columns=["b", "i"])
    onehot = pd.crosstab(lines.b, lines.i) > 0
    for source, shape in [
        (lines, {"basket": "b", "item": "i"}),
        (pl.DataFrame(lines), {"basket": "b", "item": "i"}),
        (pl.DataFrame({"items": baskets}), {"item": "items"}),
        (onehot, {"shape": "onehot"}),
        (onehot.astype(pd.SparseDtype(bool, False)), {"shape": "onehot"}),
        (pl.DataFrame(onehot), {"shape": "onehot"}),
        (baskets, {}),
    ]:
        assert rule_counts(source, **shape, **options) == expected


@pytest.mark.parametrize(("support", "expected"), [(0.9, 622), (0.7, 48731)])
def test_chess(data, support, expected):
    assert len(sqlrules.mine_itemsets(":memory:", data / "chess.dat", shape="baskets", min_support=support)) == expected


def test_bakery(data):
    options = {"basket": "Transaction", "item": "Item", "where": "Item<>'NONE'"}
    assert len(rule_counts(data / "bakery.csv", min_support=0.005, min_confidence=0.3, **options)) == 35


def test_titanic(data):
    assert len(rule_counts(data / "titanic.parquet", shape="wide", min_support=0.005, min_confidence=0.8)) == 80


@pytest.mark.slow
def test_online_retail_as_people_save_it(data, tmp_path):
    options = {"basket": "InvoiceNo", "item": "StockCode", "where": "Quantity > 0", "min_support": 0.01}
    expected = rule_counts(data / "online_retail.parquet", **options)
    assert len(expected) == 825
    table = duckdb.read_parquet(str(data / "online_retail.parquet"))
    table.write_csv(str(tmp_path / "comma.csv"))
    commas = ", ".join(f"replace({name}::TEXT, '.', ',') AS {name}" for name in ("Quantity", "UnitPrice"))
    table.select(f"* REPLACE ({commas})").write_csv(str(semicolons := tmp_path / "semicolon.csv"), sep=";")
    semicolons.write_bytes(semicolons.read_text(encoding="utf-8").replace("\n", "\r\n").encode("cp1252"))
    with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"constant_memory": True}) as book:
        sheet, columns = book.add_worksheet(), ["InvoiceNo", "StockCode", "Quantity"]
        for number, row in enumerate([columns, *table.select(*columns).fetchall()]):
            # Excel stores the ids that look like numbers as numbers.
            sheet.write_row(
                number, 0, [int(cell) if isinstance(cell, str) and cell.isdigit() else cell for cell in row]
            )
    for name in ("comma.csv", "semicolon.csv", "book.xlsx"):
        assert rule_counts(tmp_path / name, **options) == expected


LARGE = [pytest.param(name, marks=pytest.mark.slow) for name in ("retail", "t10i4d100k", "connect", "online_retail")]


@pytest.mark.parametrize("name", ["groceries", "chess", "mushroom", "bakery", "titanic", *LARGE])
def test_the_suggestion_is_useful(data, name):
    source = data / (f"{name}.csv" if name == "bakery" else f"{name}.parquet")
    options = {
        "online_retail": {"basket": "InvoiceNo", "item": "StockCode"},
        "bakery": {"basket": "Transaction", "item": "Item"},
        "titanic": {"shape": "wide"},
    }.get(name, {"basket": "basket", "item": "item"})
    found = sqlrules.profile(":memory:", source, **options)
    assert 10 <= len(sqlrules.mine(":memory:", source, min_support=found.min_support, **options)) <= 50_000

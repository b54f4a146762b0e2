"""Counts that others have published or computed, on public data."""

import csv
import os
from pathlib import Path

import pytest

import sqlrules

FLAGS = {"False": False}


def expected_rows():
    folder = os.environ.get("SQLRULES_DATA")
    return list(csv.DictReader(Path(folder, "expected.csv").read_text().splitlines())) if folder else [None]


def parse(value):
    try:
        return FLAGS[value] if value in FLAGS else float(value)
    except ValueError:
        return value or True


@pytest.mark.parametrize("engine", ["auto", "apriori", "fpgrowth"])
@pytest.mark.parametrize("row", expected_rows(), ids=lambda row: row and " ".join(row.values()))
def test_expected_count(data, con, engine, row):
    options = {name: parse(value) for name, _, value in (each.partition("=") for each in row["options"].split())}
    options |= {name: float(row[name]) for name in ("min_support", "min_confidence") if row[name]}
    if "max_p" in options:
        options["baseline"] = "plain"
    if "shape" not in options:
        options = {"basket": "basket", "item": "item"} | options
    if row["data"] == "bakery":
        source = data / "bakery.csv"
    else:
        source = "sales"
        con.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(data / f"{row['data']}.parquet")])
    miner = sqlrules.mine if row["what"] == "rules" else sqlrules.mine_itemsets
    assert len(miner(con, source, engine=engine, **options)) == int(row["expected"])

"""Counts that others have published or computed, on public data."""

import csv
import os
from pathlib import Path

import duckdb
import pytest

import sqlrules

FLAGS = {"False": False}
MANY = 40_000
LARGE = ("retail", "t10i4d100k", "connect", "online_retail")


def expected_rows():
    folder = os.environ.get("SQLRULES_DATA")
    return list(csv.DictReader(Path(folder, "expected.csv").read_text().splitlines())) if folder else []


def as_case(row):
    marks = [pytest.mark.slow] if int(row["expected"]) > MANY or row["data"] in LARGE else []
    return pytest.param(row, id=" ".join(row.values()), marks=marks)


def parse(value):
    try:
        return FLAGS[value] if value in FLAGS else float(value)
    except ValueError:
        return value or True


@pytest.fixture(scope="module")
def con():
    """Each data set is loaded once."""
    with duckdb.connect() as connection:
        yield connection


@pytest.mark.parametrize("row", list(map(as_case, expected_rows())))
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
        source = row["data"]
        con.execute(f'CREATE TABLE IF NOT EXISTS "{source}" AS FROM read_parquet(?)', [str(data / f"{source}.parquet")])
    miner = sqlrules.mine if row["what"] == "rules" else sqlrules.mine_itemsets
    assert len(miner(con, source, engine=engine, **options)) == int(row["expected"])

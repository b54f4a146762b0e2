"""The scripts in examples/ do what they say."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from helpers import store

import sqlrules

EXAMPLES = Path(__file__).parent.parent / "examples"


def run(script, path):
    return subprocess.run([sys.executable, EXAMPLES / script, path], capture_output=True, text=True)


def sales(path):
    with duckdb.connect(path) as con:
        return con.execute("FROM sales").fetchall()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    path = tmp_path_factory.mktemp("examples") / "shop.duckdb"
    assert run("make_shop.py", path).returncode == 0
    assert "Clearest first" in run("mine_shop.py", path).stdout
    return path


def test_the_planted_habits_are_found(shop):
    result = sqlrules.load(shop)
    assert result.recommend(["gin"])["item"].to_pylist() == ["tonic"]
    assert result.recommend(["pasta", "parmesan"])["item"].to_pylist() == ["tomato sauce"]


def test_making_the_shop_again_gives_the_same_sales_and_keeps_the_rules(shop):
    before = sales(shop)
    assert run("make_shop.py", shop).returncode == 0
    assert sales(shop) == before
    assert len(sqlrules.load(shop)) > 0


def test_another_file_is_left_alone(path, tmp_path):
    with duckdb.connect(path) as con:
        store(con, "ab")
    (notes := tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    for other in (path, notes):
        before = other.read_bytes()
        assert run("make_shop.py", other).returncode == 1
        assert other.read_bytes() == before


def test_the_join_counts_each_line_once(shop):
    with duckdb.connect(shop) as con:
        found = con.execute((EXAMPLES / "join_with_sales.sql").read_text()).fetchall()
        strong = [
            set(items)
            for (items,) in con.execute("SELECT antecedent || consequent FROM rules WHERE lift >= 5").fetchall()
        ]
        orders = con.execute("SELECT list((product, quantity * price)) FROM sales GROUP BY order_id").fetchall()
    expected = []
    for (lines,) in orders:
        bought = {product for product, _ in lines}
        expected += [amount for product, amount in lines if any(product in items <= bought for items in strong)]
    assert (sum(row[1] for row in found), sum(row[2] for row in found)) == (len(expected), sum(expected))

"""Bad input gets an error that names the cause, and changes nothing."""

import inspect
import math
import subprocess
import sys
from contextlib import suppress

import duckdb
import pytest
from helpers import mine, objects, store
from hypothesis import given
from strategies import seeds

import sqlrules
from sqlrules import SqlRulesError

COLUMNS = {"basket": "basket", "item": "item"}
MISTAKES = [
    ({"source": "sale"}, "no table or view 'sale'.*'sales'"),
    ({"source": "SELECT FROM WHERE"}, "query is not valid"),
    ({"source": "SELECT * FROM nowhere"}, "nowhere"),
    ({"source": "SELECT 1; DROP TABLE sales"}, "single SELECT"),
    ({"basket": "order"}, "no column 'order'. Its columns are 'basket', 'item'"),
    ({"source": "SELECT basket, item AS thing FROM sales", "item": None}, "holds the items.*'thing' .3 items"),
    ({"segment": "store"}, "segment: the source has no column"),
    ({"where": "item ="}, "where is not a valid SQL expression"),
    ({"where": "price > 0"}, "price"),
    ({"where": "true) OR (true"}, "where is not"),
    ({"where": "true; DROP TABLE sales"}, "where is not"),
    ({"where": "count(*) > 1"}, "where is not"),
    ({"where": "item"}, "true or false"),
    ({"min_support": 0}, "min_support must be a fraction"),
    ({"min_support": math.nan}, "min_support must be a finite number"),
    ({"min_support": "0.1"}, "min_support must be a number"),
    ({"min_confidence": 50}, "min_confidence must be a fraction"),
    ({"min_lift": math.nan}, "min_lift"),
    ({"min_count": 0.5}, "min_count must be a whole number"),
    ({"min_count": True}, "min_count must be a number"),
    ({"max_length": 1}, "allows no rule"),
    ({"engine": "eclat"}, "'auto', 'apriori', 'fpgrowth'"),
    ({"consequent": []}, "empty list"),
    ({"weight": "item"}, "whole numbers"),
    ({"into": "nowhere.rules"}, "no schema 'nowhere'"),
    ({"into": "sales"}, "not made by sqlrules"),
    ({"max_results": 2}, "max_results"),
]


@pytest.fixture(scope="module")
def mined(tmp_path_factory):
    with duckdb.connect(tmp_path_factory.mktemp("mined") / "shop.duckdb") as con:
        yield con, mine(con, "ab×2")


@pytest.mark.parametrize(("mistake", "message"), MISTAKES, ids=str)
def test_a_mistake_keeps_the_old_result_and_the_callers_transaction(mined, mistake, message):
    con, old = mined
    store(con, "ab×2")
    before = objects(con)
    con.execute("BEGIN; INSERT INTO sales VALUES (9, 'z')")
    with pytest.raises(SqlRulesError, match=f"(?s){message}"):
        sqlrules.mine(con, **{"source": "sales", **COLUMNS, **mistake})
    con.execute("COMMIT")
    assert (objects(con), len(old), con.sql("SELECT max(basket) FROM sales").fetchall()) == (before, 2, [(9,)])


def test_a_condition_that_fails_on_some_row(con):
    store(con, "ab×2")
    with pytest.raises(SqlRulesError, match="Could not convert string 'a'"):
        mine(con, where="item::INTEGER > 0")
    assert objects(con) == ["sales"]


@pytest.mark.parametrize("source", ["sales", "SELECT * FROM sales"])
def test_a_mistyped_path_creates_no_file(path, source):
    with pytest.raises(SqlRulesError, match="does not exist"):
        sqlrules.mine(path, source, **COLUMNS)
    assert not list(path.parent.iterdir())


def test_a_missing_file_is_created_for_a_source_outside_it_if_the_run_succeeds(path):
    source = "FROM range(2) x(basket), range(2) y(item)"
    with pytest.raises(SqlRulesError, match="no column"):
        sqlrules.mine(path, source, basket="b", item="i")
    assert not path.exists()
    assert len(sqlrules.mine(path, source, **COLUMNS)) == 2


@pytest.mark.parametrize("name", ["sales.csv", "notes.txt", "shop.duckdb"])
def test_a_file_that_is_no_database(tmp_path, name):
    (tmp_path / name).write_text("basket,item\n1,a\n")
    with pytest.raises(SqlRulesError, match="is not a DuckDB database"):
        sqlrules.mine(tmp_path / name, "sales", **COLUMNS)
    assert (tmp_path / name).read_text() == "basket,item\n1,a\n"


def test_a_file_that_another_process_has_locked(path):
    holder = f"import duckdb; con = duckdb.connect({str(path)!r}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", holder], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        with pytest.raises(SqlRulesError, match="locked by another process"):
            sqlrules.mine(path, "sales", **COLUMNS)
        process.communicate(b"\n")


def test_a_file_that_this_process_holds_with_other_settings(path):
    with duckdb.connect(path, config={"threads": 1}), pytest.raises(SqlRulesError, match="Pass that connection"):
        sqlrules.mine(path, "sales", **COLUMNS)


def test_a_closed_connection(con):
    con.close()
    with pytest.raises(SqlRulesError, match="closed"):
        sqlrules.mine(con, "sales", **COLUMNS)


JUNK = [
    *(None, True, False, 0, 1, 2, -1, 0.5, 1e-320, 1e308, math.inf, math.nan, 10**15, 10**400, 1j, b"a", object()),
    *("", " ", "a", "auto", "item", "basket", "closed", "leverage", "wide", "onehot", "baskets", "temp.x", "a.b.c.d"),
    *('"', "'", "\0", "\ud800", "$x", "*", "--", "item = 'a'", "NULL", "(SELECT 1)", "COLUMNS(*) IS NULL", "x" * 999),
    *([], ["a"], ["item", "item"], [None], [[1]], {"item": 2}, {"basket": 2}, {"basket": [1, 0]}, {1: 1}),
]


@given(rng=seeds)
def test_fuzzed_arguments_end_in_a_result_or_our_error(shared_con, rng):
    store(shared_con, "abc×2, ab, c")
    miner = rng.choice([sqlrules.mine, sqlrules.mine_itemsets])
    names = [name for name in inspect.signature(miner).parameters if name != "database"]
    arguments = {"source": "sales", **COLUMNS} | {
        name: rng.choice(JUNK) for name in rng.sample(names, rng.randint(1, 2))
    }
    with suppress(SqlRulesError):
        assert str(miner(shared_con, **arguments))
    assert not [name for name in objects(shared_con) if "scratch" in name]
    assert shared_con.sql("SELECT count(*) FROM sales").fetchall() == [(9,)]

"""The stored macro: where it works, and when it comes and goes."""

import subprocess
import sys

import duckdb
import pytest
from helpers import mine, mine_itemsets, store

from sqlrules.store.upkeep import drop_result

SALES = "ab×3, ac×2, bc, a, d"
OWN = "CREATE MACRO sqlrules_recommend(x) AS TABLE SELECT x"


def macros(con):
    query = "SELECT database_name FROM duckdb_functions() WHERE function_name = 'sqlrules_recommend' ORDER BY 1"
    return [name for (name,) in con.execute(query).fetchall()]


def test_it_works_without_sqlrules_in_a_renamed_and_attached_file(path):
    with duckdb.connect(path) as con:
        mine(con, SALES)
    moved = path.rename(path.with_name("moved.duckdb"))
    script = f"""
import duckdb
con = duckdb.connect()
con.execute("CREATE TABLE rules AS SELECT 1; ATTACH '{moved}' AS other (READ_ONLY)")
print(con.execute("SELECT item, rank FROM other.sqlrules_recommend('other.rules', ['b'], 5)").fetchall())
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[('a', 1)]\n"


def test_it_takes_a_view_or_a_cte(con):
    mine(con, SALES, min_confidence=0)
    assert con.execute("SELECT item FROM sqlrules_recommend('rules_measures', ['a'])").fetchall() == [("b",), ("c",)]
    query = "WITH few AS (FROM rules WHERE count = 2) SELECT item FROM sqlrules_recommend('few', ['a', 'a', NULL], 5)"
    assert con.execute(query).fetchall() == [("c",)]


@pytest.mark.parametrize("column", ["product", "item", "cart", "count"])
def test_a_lateral_join_equals_a_call_for_each_product(con, column):
    result = mine(con, SALES, min_confidence=0, min_count=1)
    feed = con.execute(
        f"SELECT p.{column}, r.* FROM (SELECT DISTINCT item AS {column} FROM sales) AS p, "
        f"sqlrules_recommend('rules', [p.{column}], 2) AS r ORDER BY 1, rank"
    ).fetchall()
    assert feed == [(item, *row.values()) for item in "abcd" for row in result.recommend([item], 2).to_pylist()]


def test_an_unknown_ranking_is_refused(con):
    mine(con, SALES)
    with pytest.raises(duckdb.Error, match="rank_by must be"):
        con.execute("FROM sqlrules_recommend('rules', ['b'], rank_by := 'best')").fetchall()


def test_it_goes_with_the_last_rules(con):
    mine_itemsets(con, SALES)
    assert macros(con) == []
    con.execute("CREATE SCHEMA analytics")
    for into in ("rules", "analytics.rules", "temp.mine"):
        mine(con, into=into)
    assert macros(con) == ["shop", "temp"]
    drop_result(con, "temp.mine")
    drop_result(con, "rules")
    assert macros(con) == ["shop"]
    mine_itemsets(con, into="analytics.rules")
    assert macros(con) == []


@pytest.mark.parametrize("into", ["rules", "temp.rules"])
def test_a_users_macro_is_never_replaced_hidden_or_dropped(con, into):
    con.execute(OWN)
    assert mine(con, SALES, into=into).recommend(["b"]).num_rows == 1
    assert con.execute("FROM sqlrules_recommend(7)").fetchall() == [(7,)]
    drop_result(con, into)
    assert con.execute("FROM sqlrules_recommend(7)").fetchall() == [(7,)]


def test_it_is_stored_in_a_file_of_the_older_format(path):
    with duckdb.connect() as con:
        con.execute(f"ATTACH '{path}' AS old (STORAGE_VERSION 'v1.0.0'); USE old")
        store(con, SALES)
        mine(con)
    with duckdb.connect(path) as con:
        assert con.execute("SELECT item FROM sqlrules_recommend('rules', ['b'], 5)").fetchall() == [("a",)]

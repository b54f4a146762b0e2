"""Tables written with `into` follow the rules of results."""

import duckdb
import pytest
from helpers import mine, objects

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.store.upkeep import drop_result


@pytest.fixture
def result(con):
    return mine(con, "ab×2, a, c")


def test_a_table_is_replaced_by_a_later_call_and_dropped(con, result):
    before = objects(con)
    assert result.matches(into="out") is None
    result.evaluate(amount="1", by="1", into="OUT")
    comments = dict(
        con.execute("SELECT column_name, comment FROM duckdb_columns() WHERE table_name = 'OUT'").fetchall()
    )
    assert all(comments.values())
    assert "do not add up" in comments["missed_amount"]
    drop_result(con, "out")
    assert objects(con) == before


@pytest.mark.parametrize("name", ["sales", "rules", "rules_items", "temp.rules_run", "renamed"])
def test_no_other_table_is_replaced_or_hidden(con, result, name):
    result.matches(into="out")
    con.execute("ALTER TABLE out RENAME TO renamed")
    with pytest.raises(SqlRulesError, match="Choose another name"):
        result.matches(into=name)


def test_a_table_joins_with_collated_columns(con):
    con.execute("CREATE TABLE sales (basket TEXT COLLATE nocase, item TEXT COLLATE nocase, till TEXT COLLATE nocase)")
    con.execute("INSERT INTO sales SELECT unnest(['x', 'x', 'y', 'y', 'z']), unnest(['a', 'b', 'a', 'b', 'a']), 't'")
    result = mine(con, consequent=["b"])
    result.recommend_all(into="offers")
    result.matches(basket=["basket", "till"], into="found")
    result.evaluate(by="till", into="by_till")
    joins = {
        "offers USING (basket)": 1,
        "offers USING (item)": 2,
        "found ON found.basket.till = till": 15,
        "by_till ON group_value = till": 5,
    }
    for join, rows in joins.items():
        assert con.execute(f"SELECT count(*) FROM sales JOIN {join}").fetchall() == [(rows,)]


def test_a_result_does_not_replace_such_a_table(con, result):
    result.matches(into="out")
    with pytest.raises(SqlRulesError, match="holds applied rules"):
        mine(con, into="out")


def test_a_failed_write_keeps_the_earlier_table(con, result, monkeypatch):
    def fail(*_):
        raise OSError("No space left")

    result.matches(into="out")
    before = con.execute("FROM out").fetchall(), objects(con)
    monkeypatch.setattr("sqlrules.store.tables.write_comments", fail)
    with pytest.raises(SqlRulesError):
        result.evaluate(into="out")
    assert (con.execute("FROM out").fetchall(), objects(con)) == before


def test_the_callers_transaction_is_joined(con, result):
    con.begin()
    result.recommend_all(into="out")
    assert "out" in objects(con)
    con.rollback()
    assert "out" not in objects(con)


def test_a_read_only_file_takes_a_temp_table(path):
    with duckdb.connect(path) as con:
        mine(con, "ab×2, a, c")
    with pytest.raises(SqlRulesError, match="would vanish"):
        sqlrules.load(path).matches(into="temp.out")
    with duckdb.connect(path, read_only=True) as con:
        with pytest.raises(SqlRulesError, match=r"temp\.out"):
            sqlrules.load(con).matches(into="out")
        sqlrules.load(con).matches(into="temp.out")
        assert con.execute("SELECT count(*) FROM out").fetchall() == [(5,)]

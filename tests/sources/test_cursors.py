"""Cursors and rows whose fields have names."""

import sqlite3
from collections import namedtuple
from contextlib import closing

import pytest
from helpers import counts

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.sources.opening import gather

KEYS = {"basket": "basket", "item": "item"}
SELECT = "SELECT 1 AS basket, 'a' AS item, 5 AS price UNION ALL VALUES (1, 'b', 2), (2, 'a', 5)"
LINES = [(1, "a"), (1, "b"), (2, "a")]


@pytest.fixture
def sqlite():
    with closing(sqlite3.connect(":memory:")) as connection:
        yield connection


def as_dict(cursor, row):
    return {column[0]: value for column, value in zip(cursor.description, row, strict=True)}


@pytest.mark.parametrize("row_factory", [None, sqlite3.Row, as_dict])
def test_a_sqlite_cursor(con, sqlite, row_factory):
    sqlite.row_factory = row_factory
    result = sqlrules.mine(con, sqlite.execute(SELECT), **KEYS, min_count=1)
    assert counts(result) == {"a": 2, "b": 1, "ab": 1}
    assert result.revenue("price", sqlite.execute(SELECT))["amount"].to_pylist() == [7]


def test_a_duckdb_cursor_even_of_the_database_itself(con):
    for cursor in (con.cursor(), con):
        assert counts(sqlrules.mine(con, cursor.execute(SELECT), **KEYS, min_count=1)) == {"a": 2, "b": 1, "ab": 1}


def test_rows_with_names(read, sqlite):
    line = namedtuple("Line", "basket item")
    assert read((line(*each) for each in LINES), **KEYS) == LINES
    sqlite.row_factory = sqlite3.Row
    assert read(sqlite.execute(SELECT).fetchall(), **KEYS) == LINES
    with pytest.raises(SqlRulesError, match="some other row"):
        read([line(1, "a"), (1,)], **KEYS)


def test_without_named_columns_each_row_is_a_basket(read, sqlite):
    assert read(gather(sqlite.execute("SELECT 'a', 'b'"))) == [(1, "a"), (1, "b")]
    assert "name basket and item" in read.notes[0]


def test_a_cursor_without_rows(con, sqlite):
    for cursor in (sqlite.cursor(), con.cursor()):
        with pytest.raises(SqlRulesError, match="Execute a SELECT"):
            sqlrules.mine(con, cursor, **KEYS)
    with pytest.raises(SqlRulesError, match="no basket"):
        sqlrules.mine(con, sqlite.execute(f"SELECT * FROM ({SELECT}) WHERE 0"), **KEYS)

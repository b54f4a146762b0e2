"""`install` and `sqlrules drop` touch only the macros of sqlrules."""

import duckdb
import pytest
from click.testing import CliRunner
from helpers import mine

from sqlrules import SqlRulesError, install
from sqlrules.cli import main

NAMES = ["sqlrules_itemsets", "sqlrules_mine", "sqlrules_recommend"]


@pytest.fixture
def con(path):
    with duckdb.connect(path) as connection:
        yield connection


def macros(con):
    query = (
        "SELECT function_name, len(parameters) FROM duckdb_functions() WHERE function_name LIKE 'sqlrules%' ORDER BY 1"
    )
    return dict(con.sql(query).fetchall())


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_a_users_own_macro_is_never_replaced_hidden_or_dropped(con, path, caplog):
    for name in NAMES[1:]:
        con.execute(f"CREATE MACRO {name.upper()}() AS TABLE SELECT 'mine'")
    install(con)
    install(con, temp=True)
    assert run("drop", path, "sqlrules_mine").exit_code == 1
    assert run("drop", path, "--macros").stderr == "Dropped sqlrules_itemsets.\n"
    for name in NAMES[1:]:
        assert con.sql(f"FROM {name}()").fetchall() == [("mine",)]
        assert f"The macro {name} is your own" in caplog.text


def test_ours_are_upgraded_but_not_those_of_a_later_release(con):
    for name, revision in zip(NAMES, (99, 1, 1), strict=True):
        con.execute(f"CREATE MACRO {name}(sqlrules_revision_{revision} := NULL) AS TABLE SELECT 1")
    install(con)
    assert [parameters > 1 for parameters in macros(con).values()] == [False, True, True]


def test_drop_removes_one_or_all(con, path):
    assert run("install", path).exit_code == 0
    assert run("drop", path, "sqlrules_mine").exit_code == 0
    assert list(macros(con)) == ["sqlrules_itemsets", "sqlrules_recommend"]
    assert run("drop", path, "--macros").exit_code == 0
    assert macros(con) == {}
    assert (run("drop", path, "--macros").exit_code, run("drop", path).exit_code) == (1, 2)


def test_stored_rules_and_installed_macros_outlast_each_other(con, path):
    install(con)
    mine(con, "ab×2")
    assert run("drop", path, "rules").exit_code == 0
    assert list(macros(con)) == NAMES
    mine(con)
    assert run("drop", path, "--macros").exit_code == 0
    assert list(macros(con)) == ["sqlrules_recommend"]


def test_an_open_transaction_is_joined(con):
    con.execute("BEGIN")
    install(con)
    assert list(macros(con)) == NAMES
    con.execute("ROLLBACK")
    assert macros(con) == {}


def test_where_they_cannot_be_kept(path):
    with pytest.raises(SqlRulesError, match="does not exist"):
        install(path)
    with pytest.raises(SqlRulesError, match="would vanish"):
        install(":memory:")
    assert run("install", ":memory:").exit_code == 1
    duckdb.connect(path).close()
    with pytest.raises(SqlRulesError, match="would vanish"):
        install(path, temp=True)
    with duckdb.connect(path, read_only=True) as reader, pytest.raises(SqlRulesError, match="temp=True"):
        install(reader)

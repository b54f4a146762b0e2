"""sql/sqlrules.sql is up to date, and its macros work from any source, in any kind of connection and client."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner
from helpers import mine, store

from sqlrules.cli import main
from sqlrules.macros import install

SCRIPT = Path(__file__).parents[2] / "sql" / "sqlrules.sql"
OLD_DUCKDB = Path(sys.prefix) / "duckdb1"  # `make test` installs it
TOO_OLD_DUCKDB = Path(sys.prefix) / "duckdb1.4"  # `make test-slow` installs it
SHELL = Path(sys.executable).with_name("duckdb")  # and DuckDB's own client
RUN_SCRIPT = """
import duckdb, sys
print(duckdb.__version__[:3], duckdb.connect(sys.argv[1]).execute(sys.stdin.read()).fetchall())"""
# One client parses a whole file first. Another splits it, and goes on after an error.
RUN_IN_TWO_WAYS = """
import duckdb, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
script = sys.stdin.read()
for text in [script, *script.split(";\\n\\n\\n")]:
    try:
        duckdb.connect(config={"threads": 1}).execute(text)
    except duckdb.Error as error:
        print(str(error).splitlines()[0])"""

BASKETS = "abcd×3, abc×2, ab, bd×2, e"


def rule_ids(source="'sales'", columns="'basket', 'item'", macro="sqlrules_mine"):
    return f"SELECT rule_id FROM {macro}({source}, {columns}) ORDER BY rule_id"


@pytest.fixture(scope="module")
def expected():
    with duckdb.connect() as con:
        mine(con, BASKETS)
        return con.sql("SELECT rule_id FROM rules ORDER BY rule_id").fetchall()


def test_the_file_is_what_the_engines_blocks_give():
    is_fresh = CliRunner().invoke(main, ["sql"]).stdout == SCRIPT.read_text(encoding="utf-8")
    assert is_fresh, "sql/sqlrules.sql is stale. Run `make sql`."


def test_a_source_by_any_name(shared_con, tmp_path, expected):
    store(shared_con, BASKETS)
    shared_con.execute(f"COPY sales TO '{(file := tmp_path / 'sales.parquet')}'")
    shared_con.execute("""CREATE SCHEMA "a b"; CREATE VIEW "a b".items("Order's ID", source) AS FROM sales""")
    for query in (
        rule_ids(f"'{file}'"),
        rule_ids("""'"a b".items'""", "'order''s id', 'source'"),
        f"WITH baskets AS (FROM sales) {rule_ids('baskets')}",  # the name of one of the macro's own steps
    ):
        assert shared_con.sql(query).fetchall() == expected


def test_a_source_that_changes_between_reads_is_read_once(shared_con):
    shared_con.execute(
        "CREATE VIEW some_sales AS SELECT range AS basket, 0 AS item FROM range(500) WHERE random() < 0.5"
    )
    assert shared_con.sql("SELECT support FROM sqlrules_itemsets('some_sales', 'basket', 'item')").fetchall() == [(1,)]


@pytest.mark.slow
def test_on_a_read_only_file_under_an_alias_and_after_a_backup(con, path, tmp_path, expected):
    store(con, BASKETS)
    con.execute(f"EXPORT DATABASE '{tmp_path / 'backup'}'").close()
    with duckdb.connect(path, read_only=True) as reader:
        assert reader.sql(rule_ids()).fetchall() == expected
    with duckdb.connect() as other:
        other.execute(f"ATTACH '{path}' AS alias (READ_ONLY)")
        assert other.sql(rule_ids("'alias.sales'", macro="alias.sqlrules_mine")).fetchall() == expected
        other.execute(f"IMPORT DATABASE '{tmp_path / 'backup'}'")
        assert other.sql(rule_ids()).fetchall() == expected


def test_as_temp_macros_on_a_file_that_has_none(path, expected):
    with duckdb.connect(path) as con:
        store(con, BASKETS)
    script = CliRunner().invoke(main, ["sql", "--temp"]).stdout
    for create in (lambda reader: install(reader, temp=True), lambda reader: reader.execute(script)):
        with duckdb.connect(path, read_only=True) as reader:
            create(reader)
            assert reader.sql(rule_ids()).fetchall() == expected


@pytest.mark.parametrize("segment", [None, "part"])
def test_the_rules_feed_sqlrules_recommend(shared_con, segment):
    store(shared_con, BASKETS, "lines")
    shared_con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, basket % 2 AS part FROM lines")
    mine(shared_con, segment=segment)
    mined = "WITH mined AS (FROM sqlrules_mine('sales', 'basket', 'item', segment_column := $segment))"
    offers = shared_con.execute(f"{mined} FROM sqlrules_recommend('mined', ['a'])", {"segment": segment}).fetchall()
    assert offers == shared_con.sql("FROM sqlrules_recommend('rules', ['a'])").fetchall() != []


@pytest.mark.skipif(not SHELL.exists(), reason="DuckDB's command-line client is not installed")
def test_in_duckdbs_own_shell(path, expected):
    with duckdb.connect(path) as con:
        store(con, BASKETS)
    command = [SHELL, "-bail", "-csv", "-noheader", path, f".read '{SCRIPT}'", rule_ids()]
    assert [(int(line),) for line in subprocess.check_output(command, text=True).split()] == expected


@pytest.mark.slow
@pytest.mark.skipif(not OLD_DUCKDB.is_dir(), reason="DuckDB 1.5 is not installed beside the tests")
def test_on_duckdb_1_5_from_the_file_and_as_2_0_installs_them(path, expected):
    def in_old_duckdb(script):
        settings = os.environ | {"PYTHONPATH": str(OLD_DUCKDB)}
        return subprocess.check_output([sys.executable, "-c", RUN_SCRIPT, path], input=script, env=settings, text=True)

    in_old_duckdb(SCRIPT.read_text(encoding="utf-8"))
    with duckdb.connect(path) as con:
        store(con, BASKETS)
    assert in_old_duckdb(rule_ids()) == f"1.5 {expected}\n"
    install(path)
    assert in_old_duckdb(rule_ids()) == f"1.5 {expected}\n"


@pytest.mark.slow
@pytest.mark.skipif(not TOO_OLD_DUCKDB.is_dir(), reason="DuckDB 1.4 is not installed beside the tests")
def test_duckdb_1_4_stops_at_the_first_statement_and_at_each_mining_macro():
    command, settings = [sys.executable, "-c", RUN_IN_TWO_WAYS], os.environ | {"PYTHONPATH": str(TOO_OLD_DUCKDB)}
    script = SCRIPT.read_text(encoding="utf-8")
    errors = subprocess.check_output(command, input=script, env=settings, text=True).splitlines()
    assert ["needs DuckDB 1.5" in error for error in errors] == [True, True, False, False]
    assert all(error.startswith("Parser Error") for error in errors)

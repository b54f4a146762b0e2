import inspect
import subprocess
import sys

import click
import duckdb
import pytest
from click.testing import CliRunner
from helpers import cli, objects, store

import sqlrules
from sqlrules.cli import main

COLUMNS = "--basket", "basket", "--item", "item"


@pytest.fixture
def run(path):
    with duckdb.connect(path) as con:
        store(con, [[1, 2], [1, 2], [1, 3], [4]])
    return lambda command, *arguments: CliRunner().invoke(
        main, [command, str(path), *arguments], catch_exceptions=False
    )


@pytest.mark.parametrize(("command", "function"), [("mine", sqlrules.mine), ("itemsets", sqlrules.mine_itemsets)])
def test_commands_mirror_python(command, function):
    names = {parameter.name for parameter in main.commands[command].get_params(click.Context(main))[:-1]}  # less --help
    assert names == {*inspect.signature(function).parameters, "threads", "memory_limit", "show_sql", "without"}


def test_mine_show_list_and_drop(run, path):
    mined = run("mine", "sales", *COLUMNS, "--threads", "1", "--memory-limit", "500MB")
    assert (mined.exit_code, mined.stderr) == (0, "")
    assert mined.stdout.startswith("rules: 2 rules, 3 itemsets")
    assert run("show").stdout == mined.stdout
    assert run("show", "--filter", "confidence = 1").stdout.startswith("rules: 1 rule where confidence = 1")
    assert run("itemsets", "sales", *COLUMNS, "--keep", "maximal").stdout.startswith("itemsets: 1 itemset,")
    assert [line.split()[:3] for line in run("list").stdout.splitlines()[1:]] == [
        ["itemsets", "NULL", "1"],
        ["rules", "2", "3"],
    ]
    assert [run("drop", name).exit_code for name in ("rules", "itemsets", "sales")] == [0, 0, 1]
    with duckdb.connect(path) as con:
        assert objects(con) == ["sales"]


def test_list_options_repeat_and_are_read_in_the_items_type(run):
    found = run("mine", "sales", *COLUMNS, "--min-count=1", "--min-confidence=0", "--consequent=2", "--consequent=3")
    assert found.stdout.startswith("rules: 2 rules")


def test_notes_and_sql_go_to_standard_error(run):
    found = run("mine", "sales", *COLUMNS, "--min-support", "1", "--show-sql")
    assert "Note: No rule was found" in found.stderr and "CREATE TEMP TABLE" in found.stderr
    assert len(found.stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--min-support", "2"], 1, "min_count"),
        (["--min-support", "nan"], 1, "finite"),
        (["--memory-limit", "lots"], 1, "memory_limit"),
        (["--min-support", "many"], 2, "--min-support"),
        (["--engine", "eclat"], 2, "--engine"),
    ],
)
def test_exit_status(run, arguments, status, message):
    found = run("mine", "sales", *COLUMNS, *arguments)
    assert (found.exit_code, found.stdout, message in found.stderr) == (status, "", True)


def test_several_item_columns_of_a_file_without_a_header(run, tmp_path):
    (file := tmp_path / "log.csv").write_text("1,hat,seen\n1,cap,bought\n2,hat,seen\n2,cap,bought\n")
    found = run("mine", str(file), "--no-header", "--basket", "1", "--item", "2", "--item", "3")
    assert "hat/seen" in found.stdout


def test_a_small_csv_imports_no_heavy_library(tmp_path):
    (tmp_path / "sales.csv").write_text("basket,item\n1,a\n1,b\n")
    program = (
        "import sys, sqlrules; sqlrules.mine(':memory:', 'sales.csv', basket='basket', item='item');"
        "print({'chardet', 'numpy', 'pyarrow'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "set()\n"


def test_help_imports_no_heavy_library():
    program = "import sys, sqlrules.cli; print({'duckdb', 'sqlglot', 'numpy', 'pyarrow', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"


@pytest.mark.slow
def test_online_retail_from_the_command_line_to_a_join_with_sales(data, path):
    with duckdb.connect(path) as con:
        con.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(data / "online_retail.parquet")])
    mined = cli(
        "mine", path, "sales", "--basket=InvoiceNo", "--item=StockCode", "--where=Quantity > 0", "--min-support=0.01"
    )
    assert mined.stdout.startswith("rules: 825 rules, 1,840 itemsets")
    recount = """
        SELECT count(*) FROM rules SEMI JOIN (
            SELECT rule_id, count(*) AS count FROM (
                SELECT rule_id FROM rules_items JOIN sales ON StockCode = item JOIN rules USING (rule_id)
                WHERE Quantity > 0
                GROUP BY rule_id, InvoiceNo HAVING count(DISTINCT item) = max(len(antecedent) + len(consequent))
            ) GROUP BY rule_id
        ) USING (rule_id, count)"""
    program = f"import duckdb; print(duckdb.connect({str(path)!r}).cursor().sql({recount!r}).fetchall())"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[(825,)]\n"

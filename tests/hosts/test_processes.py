"""Programs unlike a test run: interactive, on Windows, with a damaged cache, or past the end of their main thread."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

import sqlrules
from sqlrules.cli import main

NO_BAR = """
import duckdb
from sqlrules.db.connect import connect

def has_bar(con):
    return con.execute("SELECT current_setting('enable_progress_bar')").fetchall()[0][0]

callers = duckdb.connect("locked.duckdb")
callers.execute("SET lock_configuration = true")
for database in (":memory:", "new.duckdb", "locked.duckdb"):
    with connect(database, "create") as con:
        print(has_bar(con), has_bar(con.cursor()))
print(has_bar(callers))
"""

LATE_THREAD = """
import threading, sqlrules

def work():
    threading.main_thread().join()
    for engine in ("apriori", "fpgrowth"):
        result = sqlrules.mine("shop.duckdb", [["a", "b"], ["a", "b"], ["a"]], engine=engine)
        print(len(result))
    for name in ("rules.csv", "rules.parquet", "rules.jsonl", "rules.xlsx"):
        result.export(name)
    result.report("rules.html")
    print(len(result.to_pandas()), len(result.to_polars()), len(result.recommend(["a"])))
    print(len(result.recommend_all([["a"]])), len(result.evaluate([["a", "b"]])), len(result.matches([["a"]])))

threading.Thread(target=work).start()
"""

KERNEL = """
import sys
import numpy as np
from sqlrules.counting.batch import counts_of

print(str(counts_of(np.array([0, 1, 1]), 2).tolist()).replace(" ", ""), "numba" in sys.modules)
"""

OTHER_CONVENTION = """
import numpy as np
from sqlrules import SqlRulesError
from sqlrules.compiled import convention, verification
from sqlrules.counting.batch import counts_of

def flatten(values, numbers):
    convention.flatten(values, numbers)
    {change}

verification.flatten = flatten
try:
    counts_of(np.array([0, 1, 1]), 2)
except SqlRulesError as error:
    print("version of Numba" in str(error))
"""


def printed(program, folder, **settings):
    command = [sys.executable, "-c", program]
    run = subprocess.run(command, cwd=folder, env={**os.environ, **settings}, capture_output=True, text=True)
    assert "Traceback" not in run.stderr, run.stderr
    return run.stdout.split()


def test_our_connections_have_no_progress_bar_where_duckdb_gives_one(tmp_path):
    assert printed(NO_BAR, tmp_path) == ["False"] * 6 + ["True"]


def test_a_thread_may_outlive_the_main_one(tmp_path):
    assert printed(LATE_THREAD, tmp_path) == ["2", "2", "2", "2", "1", "1", "2", "1"]


def test_a_kernel_is_compiled_once_and_again_if_its_file_is_damaged(tmp_path):
    def run():
        return printed(KERNEL, tmp_path, NUMBA_CACHE_DIR=str(tmp_path))

    assert run() == ["[1,2]", "True"]
    (file,) = tmp_path.glob("*.kernel")
    code = file.read_bytes()
    file.write_bytes(code[:300] + bytes(100) + code[400:])
    assert run() == ["[1,2]", "True"]
    assert run() == ["[1,2]", "False"]


@pytest.mark.slow
def test_code_from_other_numba_settings_or_versions_is_not_reused(tmp_path):
    def compiles(program=KERNEL, **settings):
        answer, has_imported_numba = printed(program, tmp_path, NUMBA_CACHE_DIR=str(tmp_path), **settings)
        assert answer == "[1,2]"
        return has_imported_numba == "True"

    assert compiles(NUMBA_OPT="0") and compiles(NUMBA_BOUNDSCHECK="1") and compiles(NUMBA_CPU_NAME="generic")
    assert compiles(NUMBA_DISABLE_JIT="1")
    assert not compiles() and not compiles(NUMBA_NUM_THREADS="1") and not compiles(NUMBA_OPT="0")
    assert compiles(f"import numpy; numpy.__version__ += '.1'{KERNEL}")
    (tmp_path / ".numba_config.yaml").write_text("opt: '0'")
    assert compiles()


@pytest.mark.slow
def test_the_users_own_functions_stay_uncompiled_under_numba_disable_jit(tmp_path):
    program = f"{KERNEL}import numba; print(type(numba.njit(lambda: 1)).__name__)"
    settings = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_DISABLE_JIT": "1"}
    assert printed(program, tmp_path, **settings) == ["[1,2]", "True", "function"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", ["numbers[:] = numbers[1:]", "numbers[2:4] = numbers[3], numbers[2]"], ids=["fewer", "swapped"]
)
def test_a_kernel_is_refused_if_numba_takes_other_arguments_than_we_pass(tmp_path, change):
    assert printed(OTHER_CONVENTION.format(change=change), tmp_path, NUMBA_CACHE_DIR=str(tmp_path)) == ["True"]
    assert not list(tmp_path.glob("*.kernel"))


def test_on_windows_a_pattern_reaches_us_unexpanded(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for day in "12":
        Path(f"{day}.csv").write_text(f"basket,item\n{day},tea\n{day},jam\n")
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**{**vars(os), "name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["sqlrules", "mine", ":memory:", "*.csv", "--basket", "basket", "--item", "item"])
    main(standalone_mode=False)
    assert "2 baskets" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["cp1252", "cp932"])
def test_output_in_a_code_page_that_lacks_an_item(path, encoding):
    sqlrules.mine(path, [["緑茶", "café"]] * 2)

    def output(command, *options):
        run = CliRunner(charset=encoding).invoke(main, [command, str(path), *options], catch_exceptions=False)
        assert run.exit_code == 0
        return run.stdout_bytes

    for arguments in (["show"], ["recommend", "--cart", "café"]):
        assert "緑茶".encode(encoding, "backslashreplace") in output(*arguments)
    assert json.loads(output("recommend", "--cart", "café", "--json").decode())["item"] == "緑茶"

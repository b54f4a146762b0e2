"""Kills, Ctrl-C and exhausted resources: the result is the old one or the new one, whole."""

import _thread
import random
import resource
import signal
import subprocess
import sys
import time

import duckdb
import pytest
from helpers import cli, mine, mine_itemsets, objects, store

import sqlrules
from sqlrules import SqlRulesError
from sqlrules.db.session import Session

pytestmark = pytest.mark.slow

SALES = "SELECT b AS basket, i AS item FROM range({}) x(b), range({}) y(i) WHERE hash(b, i) % 10 < {}"
COLUMNS = "--basket", "basket", "--item", "item"
STATE = """
    SELECT (SELECT count(*) FROM rules_measures), (SELECT count(*) FROM rules_itemsets), rules, itemsets,
        (SELECT sum(hash(basket, item)) FROM sales), (SELECT count(*) FROM information_schema.tables)
    FROM rules_run"""


@pytest.fixture(autouse=True)
def hears_ctrl_c():
    """A job in a shell's background ignores it, and Spark puts in a handler of its own."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, handler)


def state(path):
    with duckdb.connect(path) as con:
        return con.execute(STATE).fetchall()[0]


# Forks a run for each line that it reads, and kills it after that share of a run's time. Forking saves the imports.
KILLER = """
import os, signal, sys, time
import sqlrules.pipeline
from sqlrules.itemsets.fpgrowth import found, parallel
parallel.warm_up(found.ALL)
took = 0
for line in sys.stdin:
    min_support, share = map(float, line.split())
    started = time.monotonic()
    if not (child := os.fork()):
        sqlrules.mine(sys.argv[1], "sales", basket="basket", item="item", min_support=min_support, engine=sys.argv[2])
        os._exit(0)
    if share:
        time.sleep(share * took)
        os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    took = took if share else time.monotonic() - started
    print(os.waitstatus_to_exitcode(status), flush=True)
"""


def test_kill_at_50_random_moments(path, engine):
    with duckdb.connect(path) as con:
        con.execute(f"CREATE TABLE sales AS {SALES.format(300, 12, 7)}")
    command, rng = [sys.executable, "-c", KILLER, path, engine], random.Random(0)
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:

        def run(min_support, share=0):
            print(min_support, share, file=killer.stdin, flush=True)
            return int(killer.stdout.readline()), state(path)

        (_, first), (_, second) = run(0.1), run(0.15)
        the_other, now, kills = {first: 0.15, second: 0.1}, second, 0
        while kills < 50:
            status, now = run(the_other[now], rng.uniform(0.05, 1))
            assert now in (first, second) and status in (0, -signal.SIGKILL)
            kills += bool(status)
    assert first != second


@pytest.mark.parametrize("in_transaction", [False, True])
def test_ctrl_c_before_any_statement(con, engine, monkeypatch, in_transaction):
    mine(con, "ab×2")
    store(con, "abc×2")
    announce, countdown, seen = Session._announce, [], set()

    def interrupting(session, statement):
        if countdown and not countdown.pop():
            _thread.interrupt_main()
            session.cancelled.wait(5)
        return announce(session, statement)

    monkeypatch.setattr(Session, "_announce", interrupting)
    monkeypatch.setattr("sqlrules.db.job._POLL_SECONDS", 0.001)
    for statements in range(1000):
        con.execute("BEGIN" if in_transaction else "SELECT 1")
        countdown[:] = range(statements + 1)
        try:
            mine(con, engine=engine)
            break
        except KeyboardInterrupt:
            seen.add(con.execute(STATE).fetchall()[0])
        finally:
            con.execute("COMMIT" if in_transaction else "BEGIN; COMMIT")
    assert {each[:4] + each[5:] for each in seen} == {(2, 3, 2, 3, 6), (12, 7, 12, 7, 6)}


@pytest.mark.parametrize(
    ("engine", "stage"), [("apriori", "Apriori"), ("fpgrowth", "FP-growth: mining"), ("fpgrowth", "Loading FP-growth")]
)
def test_ctrl_c_stops_work_that_would_take_minutes(path, tmp_path, monkeypatch, engine, stage):
    with duckdb.connect(path) as con:
        con.execute(f"CREATE TABLE sales AS {SALES.format(20_000, 150, 5)}")
    if "Loading" in stage:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))
    command = [sys.executable, "-m", "sqlrules", "itemsets", path, "sales", *COLUMNS, "--engine", engine, "--progress"]
    with subprocess.Popen(
        [*command, "--min-support=0.02", "--max-results=2000000000"], stderr=subprocess.PIPE, text=True
    ) as run:
        assert any(line.startswith(stage) for line in run.stderr)
        time.sleep(0.2)
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=15) == 130
    with duckdb.connect(path) as con:
        assert objects(con) == ["sales"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("SET memory_limit = '4MB'", "Out of memory. Raise memory_limit"),
        ("SET memory_limit = '100MB'; SET max_temp_directory_size = '1MB'", "spill folder is full"),
    ],
)
def test_too_little_memory_or_spill_space_keeps_the_old_result(con, engine, settings, message):
    old = mine(con, "ab×2")
    con.execute(f"CREATE OR REPLACE TABLE sales AS {SALES.format(1_500_000, 20, 5)}; CHECKPOINT; {settings}")
    with pytest.raises(SqlRulesError, match=message):
        mine(con, min_support=0.03, engine=engine)
    con.execute("RESET memory_limit")
    assert len(old) == 2 and len(objects(con)) == 6


@pytest.mark.parametrize("items", [13, 18], ids=["in the log", "in the file"])
def test_a_full_disk_keeps_the_old_result(path, engine, items):
    with duckdb.connect(path) as con:
        mine_itemsets(con, [range(items)] * 2, max_length=1, engine=engine)
    room = 100_000 if items == 13 else path.stat().st_size

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    run = cli("itemsets", path, "sales", *COLUMNS, "--engine", engine, preexec_fn=limit_files)
    assert (run.returncode, "disk or the spill folder is full" in run.stderr) == (1, True), run.stderr
    assert len(sqlrules.load(path, "itemsets")) == items

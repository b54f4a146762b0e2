"""Times one miner on one workload, in a process of its own so that its peak memory is its own."""

import json
import logging
import signal
import subprocess
import sys
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import duckdb

from benchmarks.harness import best_in_turns, best_of, run_python
from benchmarks.workloads import WORKLOADS
from benchmarks.writing import write_table

ENGINES = ("auto", "apriori", "fpgrowth")


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: int
    route: str = ""


def measure(contender: str, workload: str, database: Path, patience: int) -> Timing | None:
    """None if one run takes more than `patience` seconds, or all memory."""
    process = run_python("-m", "benchmarks.contender", contender, workload, database, patience)
    if process.status in (-signal.SIGALRM, -signal.SIGKILL) or "MemoryError" in process.output:
        return None
    if process.status:
        raise RuntimeError(f"{contender} failed on {workload}:\n{process.output}")
    return Timing(json.loads(process.output.splitlines()[-1]), process.peak_mb)


def in_new_process(contenders: list[str], workload: str, database: Path) -> list[float]:
    """For each, the seconds of a program that mines once and ends, imports included."""
    return best_in_turns(*(partial(_run_once, each, workload, database) for each in contenders))


def _run_once(contender: str, workload: str, database: Path) -> None:
    command = [sys.executable, "-m", "benchmarks.contender", contender, workload, database]
    subprocess.run(command, check=True, capture_output=True, cwd=Path(__file__).parent.parent)


def _floor(con: duckdb.DuckDBPyConnection):
    """What no miner can avoid: reading the two columns, and writing our finished tables from Arrow."""
    names = con.execute(
        "SELECT table_name FROM duckdb_tables() WHERE table_name IN ('ours', 'ours_itemsets')"
    ).fetchall()
    tables = {name: con.table(name).to_arrow_table() for (name,) in names}
    for name, table in tables.items():
        con.register(f"arrow_{name}", table)

    def work() -> None:
        for _ in con.sql("SELECT basket, item FROM sales").to_arrow_reader(1 << 17):
            pass
        for name, table in tables.items():
            write_table(con, f"floor_{name}", f"FROM arrow_{name}", len(table))

    return work


def _main(contender: str, name: str, database: str, patience: str | None = None) -> None:
    logging.disable(logging.WARNING)
    workload, con = WORKLOADS[name], duckdb.connect(database)
    con.execute("SET enable_progress_bar = false")
    if contender in ENGINES:
        work = partial(workload.mine, con, engine=contender)
        if patience and contender != "apriori":
            WORKLOADS["groceries"].mine(_tiny(), engine="fpgrowth")
    elif contender == "floor":
        work = _floor(con)
    else:
        from benchmarks.peers import ROUTES

        work = partial(ROUTES[contender], con, workload)

    if patience is None:
        work()
        con.close()
        return

    def patiently() -> None:
        signal.alarm(int(patience))
        work()

    # A checkpoint lets the next run use the blocks that this one freed, so the file does not keep growing.
    seconds = best_of(patiently, repeats=9, budget=1.5, tidy=lambda: con.execute("CHECKPOINT"))
    signal.alarm(0)
    con.close()
    print(json.dumps(seconds))


def _tiny() -> duckdb.DuckDBPyConnection:
    """Mining this makes the process warm: FP-growth is loaded."""
    return duckdb.connect().execute("CREATE TABLE sales AS FROM range(2) x(basket), range(2) y(item)")


if __name__ == "__main__":
    _main(*sys.argv[1:])

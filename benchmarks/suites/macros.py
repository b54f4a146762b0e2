"""The macros of sql/sqlrules.sql beside `engine="apriori"`, and how soon they stop a runaway."""

import time
from functools import partial

import duckdb

from benchmarks.datasets import scratch_copy
from benchmarks.harness import best_in_turns, print_table
from benchmarks.workloads import GENERAL, Workload
from sqlrules.macros import install

RUNAWAYS = {
    "twins_40": Workload("twins_40", 0.5, 0.5),
    "twins_20": Workload("twins_20", 0.5, 0.5),
    "chess_0.2": Workload("chess", 0.2, 0.5),
    "online_retail_0.001": Workload("online_retail", 0.001, 0.5),
    "mushroom_0.001": Workload("mushroom", 0.001),
    "connect_0.5": Workload("connect", 0.5),
}


def run(*only: str) -> None:
    def chosen(workloads: dict[str, Workload]) -> list[tuple[str, Workload]]:
        return [(name, workload) for name, workload in workloads.items() if name in only or not only]

    print_table(
        "The macros beside SQL Apriori, in seconds (target: a ratio of 1.5 at most)",
        ["workload", "rows", "macro", 'engine="apriori"', "ratio"],
        ((name, *_race(workload)) for name, workload in chosen(GENERAL)),
    )
    print_table(
        "Runaways under a memory_limit of 1GB (target: 5 s)",
        ["workload", "seconds", "error"],
        ((name, *_refusal(workload)) for name, workload in chosen(RUNAWAYS)),
    )


def _race(workload: Workload) -> tuple[int, float, float, float]:
    with scratch_copy(workload.data) as database, duckdb.connect(database) as con:
        install(con)
        macro, engine = best_in_turns(partial(_store, con, workload), partial(workload.mine, con, engine="apriori"))
        if con.sql("(FROM by_macro EXCEPT ALL FROM ours) UNION ALL (FROM ours EXCEPT ALL FROM by_macro)").fetchall():
            raise RuntimeError(f"The macro and the engine differ on {workload}.")
        return len(con.table("ours")), macro, engine, macro / engine


def _refusal(workload: Workload) -> tuple[float, str]:
    with scratch_copy(workload.data) as database, duckdb.connect(database, config={"memory_limit": "1GB"}) as con:
        install(con)
        started = time.perf_counter()
        try:
            _store(con, workload)
        except duckdb.InvalidInputException as error:
            return time.perf_counter() - started, str(error).partition(": ")[2].partition(". ")[0]
    raise RuntimeError(f"{workload} was not refused.")


def _store(con: duckdb.DuckDBPyConnection, workload: Workload) -> None:
    options = {name: value for name, value in vars(workload).items() if name != "data" and value is not None}
    macro = "sqlrules_mine" if "min_confidence" in options else "sqlrules_itemsets"
    arguments = ", ".join(f"{name} := {value}" for name, value in options.items())
    con.execute(f"CREATE OR REPLACE TABLE by_macro AS FROM {macro}('sales', 'basket', 'item', {arguments})")

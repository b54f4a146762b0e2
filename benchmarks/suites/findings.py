"""Themes, substitutes and the other calls that judge by chance: warm, and as a whole command."""

from collections.abc import Iterator
from functools import partial

import duckdb

import sqlrules
from benchmarks.datasets import scratch_copy
from benchmarks.harness import best_of, print_table, run_command
from benchmarks.workloads import WORKLOADS

COLUMNS = {"basket": "basket", "item": "item"}
DATA = ("groceries", "online_retail", "retail_x10", "catalogue")


def run(*names: str) -> None:
    columns = [dict(_timings(name)) for name in names or DATA]
    rows = ((call, *(column[call] for column in columns)) for call in columns[0])
    print_table("Findings, in seconds", ["call", *(names or DATA)], rows)


def _timings(name: str) -> Iterator[tuple[str, float]]:
    timed, workload = partial(best_of, repeats=3, budget=3), WORKLOADS[name]
    with scratch_copy(name) as database:
        with duckdb.connect(database) as con:
            con.execute("""
                CREATE TABLE described AS
                SELECT *, hash(item) % 50 AS category, hash(basket) % 5000 AS buyer FROM sales""")
            yield "themes", timed(partial(sqlrules.themes, con, "sales", **COLUMNS))
            yield "themes with customer", timed(partial(sqlrules.themes, con, "described", **COLUMNS, customer="buyer"))
            yield "substitutes", timed(partial(sqlrules.substitutes, con, "described", **COLUMNS, within="category"))
            yield "mine with max_p", timed(partial(workload.mine, con, max_p=0.05))
            yield "mine", timed(partial(workload.mine, con))
            rules = sqlrules.load(con, "ours")
            yield "(rules)", len(rules)
            yield "compare", timed(partial(rules.compare, "hash(basket) % 2 = 0", "hash(basket) % 2 = 1"))
            target = "(SELECT mode(consequent) FROM ours)"
            yield "shortlist", timed(rules.filter(f"consequent = {target}").shortlist)
            yield "revenue", timed(partial(rules.revenue, "1"))
        process = run_command("themes", database, "sales", "--basket=basket", "--item=item")
        yield "themes as a command", process.seconds
        yield "(its peak MB)", process.peak_mb

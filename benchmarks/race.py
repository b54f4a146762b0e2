"""Timing a peer on a database that already holds our answer, and checking its answer against that."""

from dataclasses import replace
from pathlib import Path

import duckdb

from benchmarks import peers
from benchmarks.contender import Timing, measure
from benchmarks.workloads import WORKLOADS


def fastest_route(peer: str, name: str, database: Path, patience: int) -> Timing | None:
    workload, best = WORKLOADS[name], None
    for route in peers.ROUTES:
        if route.split()[0] != peer or not peers.can_run(route, workload):
            continue
        # Once one route has finished, there is no need to wait long for a slower one.
        timing = measure(route, name, database, int(1.3 * best.seconds) + 2 if best else patience)
        if timing:
            with duckdb.connect(database) as con:
                if rows := peers.disagreements(con, workload):
                    raise RuntimeError(f"{route} and sqlrules disagree on {rows} rows of {name}")
            timing = replace(timing, route=route)
            best = timing if not best or timing.seconds < best.seconds else best
    return best


def result_rows(database: Path) -> int:
    with duckdb.connect(database) as con:
        return len(con.table("ours"))

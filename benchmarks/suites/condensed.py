"""Closed itemsets, maximal itemsets and generators beside pyfim."""

from benchmarks.contender import measure
from benchmarks.datasets import scratch_copy
from benchmarks.harness import print_table
from benchmarks.race import fastest_route, result_rows
from benchmarks.workloads import CONDENSED

PATIENCE = 60


def run(*only: str) -> None:
    def rows():
        for name in only or CONDENSED:
            with scratch_copy(CONDENSED[name].data) as database:
                ours, theirs = (
                    measure("auto", name, database, PATIENCE),
                    fastest_route("pyfim", name, database, PATIENCE),
                )
                yield name, result_rows(database), ours.seconds, theirs.seconds, f"{theirs.seconds / ours.seconds:.1f}×"

    print_table("Condensed itemsets, in seconds", ["workload", "rows", "sqlrules", "pyfim", "speed-up"], rows())

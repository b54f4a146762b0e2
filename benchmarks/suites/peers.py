"""`auto` beside pyfim, rusket and fastapriori, from a sales table to the committed result."""

import compileall
from pathlib import Path
from statistics import geometric_mean

import sqlrules
from benchmarks.chart import draw_speedups
from benchmarks.contender import Timing, in_new_process, measure
from benchmarks.datasets import FOLDER, scratch_copy
from benchmarks.harness import print_table
from benchmarks.race import fastest_route, result_rows
from benchmarks.workloads import CLASSIC, FURTHER, PAIRS, REAL

PEERS = ("fastapriori", "pyfim", "rusket")
HEADER = [
    *("workload", "rows", "sqlrules", "floor", "best peer", "its time", "speed-up"),
    *("new process: sqlrules", "best peer", "speed-up", "MB: sqlrules", "best peer"),
]
PATIENCE = 45
# A peer this much slower than another is not the best in a new process either.
HOPELESS_SECONDS = 1.0
SHORT_SECONDS = 3.0


def run(*only: str) -> None:
    compileall.compile_dir(Path(sqlrules.__file__).parent, quiet=1)  # as an installation does
    warm: dict[str, tuple[float, float]] = {}
    cold: dict[str, tuple[float, float]] = {}

    def rows(workloads: dict):
        for name, workload in workloads.items():
            with scratch_copy(workload.data) as database:
                ours, floor = (measure(contender, name, database, PATIENCE) for contender in ("auto", "floor"))
                peers = []
                for peer in PEERS:  # once one has finished, there is no need to wait long for a slower one
                    patience = min([PATIENCE, *(int(1.3 * each.seconds) + 2 for each in peers)])
                    peers += filter(None, [fastest_route(peer, name, database, patience)])
                best = min(peers, key=lambda peer: peer.seconds)
                close = [peer.route for peer in peers if peer.seconds < best.seconds + HOPELESS_SECONDS]
                ours_cold, *theirs_cold = in_new_process(["auto", *close], name, database)
                cold[name] = ours_cold, min(theirs_cold)
                warm[name] = (
                    _with_second_try("auto", ours, name, database),
                    _with_second_try(best.route, best, name, database),
                )
                yield (
                    *(name, result_rows(database), warm[name][0], floor.seconds, best.route.split()[0], warm[name][1]),
                    *(_speedup(warm, [name]), *cold[name], _speedup(cold, [name]), ours.peak_mb, best.peak_mb),
                )
        yield (
            "geometric mean",
            *[None] * 5,
            _speedup(warm, workloads),
            None,
            None,
            _speedup(cold, workloads),
            None,
            None,
        )

    for title, group in {"Classic": CLASSIC, "Further": FURTHER, "Real": REAL, "Pairs only": PAIRS}.items():
        if workloads := {name: each for name, each in group.items() if name in only or not only}:
            print_table(f"{title}, in seconds", HEADER, rows(workloads))
    draw_speedups(warm, FOLDER / "speed.svg")
    print(f"\nIn all: {_speedup(warm, warm)} warm, and {_speedup(cold, cold)} in a new process.")
    print(f"All answers agree. The chart is {FOLDER / 'speed.svg'}.")


def _with_second_try(contender: str, first: Timing, name: str, database: Path) -> float:
    """All of a short job's runs may fall into one slow spell of the machine."""
    second = measure(contender, name, database, PATIENCE) if first.seconds < SHORT_SECONDS else first
    return min(first.seconds, second.seconds)


def _speedup(times: dict[str, tuple[float, float]], names) -> str:
    return f"{geometric_mean(times[name][1] / times[name][0] for name in names):.1f}×"

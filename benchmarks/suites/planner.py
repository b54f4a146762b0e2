"""`auto` beside each engine, warm and in a new process; and how long the command line takes to start."""

from functools import partial

from benchmarks.contender import ENGINES, measure
from benchmarks.datasets import scratch_copy
from benchmarks.harness import best_in_turns, best_of, print_table, run_command
from benchmarks.workloads import GENERAL, WORKLOADS, Workload

HEADER = ["workload", "warm: auto", "apriori", "fpgrowth", "met", "new process: auto", "apriori", "fpgrowth", "met"]


def run(*only: str) -> None:
    def verdict(auto: float, *engines: float) -> list[object]:
        return [auto, *engines, "yes" if auto <= 1.25 * min(engines) + 0.05 else "NO"]

    def rows():
        for name in only or [name for name in GENERAL if name != "retail_x100"]:
            with scratch_copy(WORKLOADS[name].data) as database:
                warm = [measure(engine, name, database, patience=120).seconds for engine in ENGINES]
                command = partial(run_command, *WORKLOADS[name].command(database))
                cold = best_in_turns(*(partial(command, f"--engine={engine}") for engine in ENGINES))
            yield name, *verdict(*warm), *verdict(*cold)

    print_table("The planner, in seconds (target: 1.25× the better engine + 0.05)", HEADER, rows())
    with scratch_copy("groceries") as database:
        small = _whole_process(*Workload("groceries", 0.01, 0.3).command(database))
    starts = [("sqlrules --help", _whole_process("--help"), 0.2), ("groceries at support 0.01", small, 0.6)]
    print_table("Starting, in seconds", ["whole process", "time", "target"], starts)


def _whole_process(*arguments: object) -> float:
    times: list[float] = []
    best_of(lambda: times.append(run_command(*arguments).seconds), repeats=3, budget=2.0)
    return min(times)

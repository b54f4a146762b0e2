"""Whole processes on large, awkward and exploding inputs. `scale:retail_x1000` adds 820M lines."""

from benchmarks.datasets import scratch_copy
from benchmarks.harness import print_table, run_command
from benchmarks.workloads import Workload

RULES = 0.001, 0.5, 1
CASES = {
    "retail_x10": (Workload("retail_x10", *RULES), []),
    "retail_x100": (Workload("retail_x100", *RULES), []),
    "retail_x100_in_1GB": (Workload("retail_x100", *RULES), ["--memory-limit=1GB"]),
    "giant_basket": (Workload("giant_basket", 0.0001, 0.5, 1), []),
    "million_items": (Workload("million_items", 0.000001, 0.5, 1), []),
    "single_items": (Workload("single_items", 0.0001, 0.5, 1), []),
    "hub": (Workload("hub", *RULES), []),
    "twins_40": (Workload("twins_40", 1.0), []),
    "twins_20": (Workload("twins_20", 1.0, 0.5), []),
    "chess_0.05": (Workload("chess", 0.05), []),
}
ON_REQUEST = {"retail_x1000": (Workload("retail_x1000", *RULES), [])}
REFUSED = {"twins_40", "twins_20", "chess_0.05"}


def run(*only: str) -> None:
    def rows():
        for name in only or CASES:
            workload, flags = (CASES | ON_REQUEST)[name]
            with scratch_copy(workload.data) as database:
                runs = [
                    run_command(*workload.command(database), *flags, f"--engine={engine}", status=int(name in REFUSED))
                    for engine in ("apriori", "fpgrowth")
                ]
            (outcome,) = {_outcome(each.output) for each in runs}
            yield name, outcome, *(figure for each in runs for figure in (each.seconds, each.busy_cores, each.peak_mb))

    header = ["input", "outcome on both", "apriori: s", "cores busy", "MB", "fpgrowth: s", "cores busy", "MB"]
    print_table("Scale, as whole processes", header, rows())


def _outcome(output: str) -> str:
    if "(max_results)" in output:
        return "refused"
    headline = next(line for line in output.splitlines() if line.startswith(("rules:", "itemsets:")))
    return ", ".join(headline.partition(": ")[2].split(", ")[:2])

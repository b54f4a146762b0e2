"""Jobs with far more rules than anyone asked for, as whole processes. A refusal's advice is followed."""

import re

from benchmarks.datasets import scratch_copy
from benchmarks.harness import print_table, run_python

BY_LEVERAGE = "--top=10 --rank-by=leverage --min-support=auto"
CASES = [
    ("mushroom", "--min-support=0.01 --non-redundant --max-consequent=1"),
    ("chess", f"{BY_LEVERAGE} --max-consequent=1"),
    ("census", "--min-support=0.03 --top=10"),
    ("census", "--min-support=0.03 --non-redundant"),
    ("census", "--min-support=0.03 --max-p=0.05"),
    ("customers", ""),
    ("mushroom", "--min-support=0.1 --min-lift=1"),
    ("mushroom", "--min-support=0.1 --top=10"),
    ("mushroom", "--min-support=0.1 --non-redundant"),
    ("chess", BY_LEVERAGE),
    ("retail", "--min-count=2"),
]


def run() -> None:
    def rows():
        for data, flags in CASES:
            with scratch_copy(data) as database:
                command = [
                    "-m",
                    "sqlrules",
                    "mine",
                    database,
                    "sales",
                    "--basket=basket",
                    "--item=item",
                    *flags.split(),
                ]
                first = run_python(*command)
                advice = re.search(r"min_count=(\d+), which is sure", first.output)
                advised = advice and _outcome(run_python(*command, f"--min-count={advice[1]}").output)
            yield f"{data} `{flags}`", _outcome(first.output), first.seconds, first.peak_mb, advised

    print_table("Runaways", ["job", "outcome", "seconds", "MB", "with the advice"], rows())


def _outcome(output: str) -> str:
    return "refused" if "max_results" in output else re.search(r"rules: ([\d,]+ rules?)", output)[1]

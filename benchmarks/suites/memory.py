"""The peak memory of every call as a whole command: under two limits, and with a few giant baskets."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets import scratch_copy
from benchmarks.harness import Process, print_table, run_command, run_python

SALES = "sales --basket=basket --item=item"
EVEN, ODD = "basket % 2 = 0", "basket % 2 <> 0"
MINING = {
    "mine": f"mine {SALES} --min-support=0.001",
    "mine, pairs": f"mine {SALES} --min-support=0.001 --max-length=2",
    "mine, pairs in SQL": f"mine {SALES} --min-support=0.001 --max-length=2 --engine=apriori",
    "mine, top": f"mine {SALES} --min-support=0.001 --top=10 --max-consequent=1",
    "mine, max_p": f"mine {SALES} --min-support=0.001 --max-p=0.05 --customer=buyer",
    "itemsets": f"itemsets {SALES} --min-support=0.001",
    "itemsets, closed": f"itemsets {SALES} --min-support=0.001 --keep=closed",
    "themes": f"themes {SALES}",
    "themes, customer": f"themes {SALES} --customer=buyer --amount=price",
    "substitutes": f"substitutes {SALES} --within=category",
    "bought-together": f"bought-together {SALES}",
    "profile": f"profile {SALES}",
}
APPLYING = {
    "evaluate": "evaluate --amount=price --into=answer",
    "compare": f"compare --without=where -a '{EVEN}' -b '{ODD}' --into=answer",
    "shortlist": "shortlist --filter='consequent = (SELECT mode(consequent) FROM applied)' --into=answer",
    "revenue": "revenue --amount=price --into=answer",
    "matches": "matches --into=answer",
    "recommend": "recommend --into=answer",
    "backtest": f"backtest --where='{ODD}' --into=answer",
    "report": "report {folder}/report.html --amount=price",
}
# The applied rules come from half of the baskets, so that `backtest` has others to test on.
APPLIED = f"mine {SALES} --min-support=0.002 --min-count=6 --max-length=3 --where='{EVEN}' --into=applied"


def run(*only: str) -> None:
    calls = only or (*MINING, *APPLYING)
    low, high = (_measure("ten_million_lines", calls, f"--memory-limit={limit}") for limit in ("400MB", "8GB"))
    header = ["call", "400MB: outcome", "s", "MB", "8GB: outcome", "s", "MB"]
    print_table("Ten million lines", header, _rows(calls, low, high))
    small, large = (_measure(f"stock_counts_{shop}_shop", calls) for shop in ("small", "large"))
    header = ["call", "300 others: outcome", "s", "MB", "88,162 others: outcome", "s", "MB"]
    print_table("Four baskets of 40,000 items", header, _rows(calls, small, large))


def _measure(data: str, calls: tuple[str, ...], *flags: str) -> Iterator[Process]:
    with scratch_copy(data) as database:
        run_command(*_arguments(APPLIED, database))
        for call in calls:
            command = MINING.get(call) or f"{APPLYING[call]} --name=applied"
            yield run_python("-m", "sqlrules", *_arguments(command, database), *flags)


def _arguments(command: str, database: Path) -> list[object]:
    name, *rest = shlex.split(command.format(folder=database.parent))
    return [name, database, *rest]


def _rows(calls: tuple[str, ...], *columns: Iterator[Process]) -> Iterator[tuple[object, ...]]:
    for call, *processes in zip(calls, *columns, strict=True):
        yield call, *(cell for each in processes for cell in (_outcome(each), each.seconds, each.peak_mb))


def _outcome(process: Process) -> str:
    if process.status == 0:
        return "answered"
    error = process.output.rpartition("Error: ")[2]
    return "names `max_basket_size`" if "max_basket_size" in error else f"failed: {' '.join(error.split())[:80]}"

"""What every suite shares: timing, whole processes, and printing tables."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path


def best_of(
    work: Callable[[], object], repeats: int = 5, budget: float = 6.0, tidy: Callable[[], object] = tuple
) -> float:
    """The fastest of some runs, in seconds. Slow work is repeated less, and only very slow work is run just once."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < (budget if len(times) > 1 else 3 * budget):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
        tidy()
    return min(times)


def best_in_turns(*works: Callable[[], object], rounds: int = 6, budget: float = 14.0) -> list[float]:
    """The fastest run of each. They take turns, as a shared machine can be slow for some seconds on end."""
    times: list[list[float]] = []
    while len(times) < rounds and sum(map(sum, times)) < budget:
        times.append([best_of(work, repeats=1) for work in works])
    return [min(each) for each in zip(*times, strict=True)]


@dataclass(frozen=True)
class Process:
    seconds: float
    peak_mb: int
    status: int
    output: str
    busy_cores: float


def run_python(*arguments: object) -> Process:
    """Run Python in a process of its own, and measure the whole of it."""
    command = [sys.executable, "-m", "benchmarks.meter", sys.executable, *map(str, arguments)]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=Path(__file__).parent.parent)
    seconds, cpu_seconds, peak_kb, status = map(float, run.stdout.split())
    return Process(seconds, int(peak_kb) // 1024, int(status), run.stderr, cpu_seconds / seconds)


def run_command(*arguments: object, status: int = 0) -> Process:
    """Run `sqlrules ...`, which must end with the given status."""
    process = run_python("-m", "sqlrules", *arguments)
    if process.status != status:
        raise RuntimeError(f"sqlrules {arguments} ended with status {process.status}:\n{process.output}")
    return process


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, row by row as the rows are measured. A float is shown to three digits."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n| --- |{' --: |' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else "" if value is None else str(value)

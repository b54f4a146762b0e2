"""Exports and the report, for about a million labelled rules."""

from functools import partial

import sqlrules
from benchmarks import datasets
from benchmarks.harness import best_of, print_table

TARGETS = {"csv": "a few seconds", "parquet": "a few seconds", "jsonl": "a few seconds", "html": "2 s"}


def run(*only: str) -> None:
    with datasets.scratch_copy("retail") as path:
        result = sqlrules.mine(
            path,
            "SELECT *, 'Product number ' || item AS name FROM sales",
            basket="basket",
            item="item",
            labels="name",
            min_support=0.0001,
            min_confidence=0.9,
        )

        def measure(extension: str) -> list[object]:
            file = path.with_suffix(f".{extension}")
            seconds = best_of(partial(result.report if extension == "html" else result.export, file))
            return [extension, seconds, TARGETS.get(extension), file.stat().st_size / 1e6]

        header = ["format", "seconds", "target", "MB"]
        print_table(f"Writing {len(result):,} rules of retail", header, map(measure, only or TARGETS))

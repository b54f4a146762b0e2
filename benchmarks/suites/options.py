"""What the options of a sharper question cost, warm."""

from functools import partial

import duckdb

from benchmarks.datasets import scratch_copy
from benchmarks.harness import best_of, print_table
from benchmarks.workloads import WORKLOADS, Workload

RULES, ITEMSETS = WORKLOADS["retail_low"], Workload("retail", 0.0001)
HALF_MORE = "1.5× or less"
CASES = [
    ("non_redundant", RULES, {"non_redundant": True}, HALF_MORE),
    ("max_p=0.05", RULES, {"max_p": 0.05}, HALF_MORE),
    ("max_p=0.05, adjust=False", RULES, {"max_p": 0.05, "adjust": False}, HALF_MORE),
    ("across 100 families", RULES, {"across": "family"}, HALF_MORE),
    ("top=1000", RULES, {"top": 1000}, HALF_MORE),
    *((f"keep={keep!r}", ITEMSETS, {"keep": keep}, HALF_MORE) for keep in ("closed", "maximal", "generators")),
    ("the commonest item as consequent", RULES, {"consequent": [39]}, "under 1×"),
    ("a rarer item as consequent", RULES, {"consequent": [110]}, "under 1×"),
    ("1,000 segments, min_count=10", WORKLOADS["retail"], {"segment": "part", "min_count": 10}, "3× or less"),
    (
        "top=1000 by leverage, min_support='auto'",
        RULES,
        {"top": 1000, "rank_by": "leverage", "min_support": "auto"},
        "2 s",
    ),
]


def run() -> None:
    with scratch_copy("retail") as database, duckdb.connect(database) as con:
        con.execute("CREATE OR REPLACE TABLE sales AS SELECT *, item % 100 AS family, basket % 1000 AS part FROM sales")

        def rows():
            for title, workload, options, target in CASES:
                plain, asked = (
                    best_of(partial(workload.mine, con, **each), repeats=9, tidy=con.checkpoint)
                    for each in ({}, options)
                )
                yield title, len(con.table("ours")), asked, plain, f"{asked / plain:.2f}×", target

        print_table("Options on retail, in seconds", ["option", "rows", "with", "without", "ratio", "target"], rows())

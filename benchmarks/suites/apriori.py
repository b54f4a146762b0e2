"""`engine="apriori"`, all in SQL, beside mlxtend and efficient-apriori."""

from statistics import geometric_mean

from benchmarks.contender import measure
from benchmarks.datasets import scratch_copy
from benchmarks.harness import print_table
from benchmarks.race import fastest_route
from benchmarks.workloads import CLASSIC

HEADER = [
    "workload",
    "sqlrules",
    "mlxtend",
    "efficient-apriori",
    "speed-up",
    "MB: sqlrules",
    "mlxtend",
    "efficient-apriori",
]
PATIENCE = 45


def run(*only: str) -> None:
    def rows():
        speedups = []
        for name in only or [name for name in CLASSIC if name != "retail_x100"]:
            with scratch_copy(CLASSIC[name].data) as database:
                ours = measure("apriori", name, database, PATIENCE)
                mlxtend = fastest_route("mlxtend", name, database, PATIENCE)
                # Only the faster of the two matters, so the second is not awaited much longer than the first.
                waits = PATIENCE, min(PATIENCE, int(mlxtend.seconds) + 3) if mlxtend else PATIENCE
                peers = [mlxtend, fastest_route("efficient-apriori", name, database, waits[1])]
            speedup = min((peer.seconds / ours.seconds for peer in peers if peer), default=None)
            speedups += filter(None, [speedup])
            seconds = [peer.seconds if peer else f"over {wait}" for peer, wait in zip(peers, waits, strict=True)]
            yield (
                name,
                ours.seconds,
                *seconds,
                speedup and f"{speedup:.1f}×",
                ours.peak_mb,
                *(p and p.peak_mb for p in peers),
            )
        yield "geometric mean", *[None] * 3, f"{geometric_mean(speedups):.1f}×", *[None] * 3

    print_table("SQL Apriori, in seconds (target: 4× each, 10× in the mean)", HEADER, rows())

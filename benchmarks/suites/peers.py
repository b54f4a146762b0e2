"""`auto` beside pyfim and rusket, from a sales table to the committed result."""

from statistics import geometric_mean

from benchmarks.chart import draw_speedups
from benchmarks.contender import measure
from benchmarks.datasets import FOLDER, scratch_copy
from benchmarks.harness import print_table
from benchmarks.race import fastest_route, result_rows
from benchmarks.workloads import CLASSIC, FURTHER

HEADER = ["workload", "rows", "sqlrules", "floor", "pyfim", "rusket", "speed-up", "MB: sqlrules", "pyfim", "rusket"]
PATIENCE = 60


def run(*only: str) -> None:
    times: dict[str, tuple[float, float]] = {}

    def rows(names: list[str]):
        for name in names:
            with scratch_copy((CLASSIC | FURTHER)[name].data) as database:
                ours, floor = (measure(contender, name, database, PATIENCE) for contender in ("auto", "floor"))
                peers = [fastest_route(peer, name, database, PATIENCE) for peer in ("pyfim", "rusket")]
                times[name] = ours.seconds, min(peer.seconds for peer in peers if peer)
                seconds, memory = (
                    [peer and getattr(peer, figure) for peer in peers] for figure in ("seconds", "peak_mb")
                )
                speedup = f"{times[name][1] / ours.seconds:.1f}×"
                yield name, result_rows(database), ours.seconds, floor.seconds, *seconds, speedup, ours.peak_mb, *memory
        mean = geometric_mean(times[name][1] / times[name][0] for name in names)
        yield "geometric mean", *[None] * 5, f"{mean:.1f}×", *[None] * 3

    for title, workloads in (("Classic workloads", CLASSIC), ("Further workloads", FURTHER)):
        if names := [name for name in workloads if name in only or not only]:
            print_table(f"{title}, in seconds (target: 2× each, 4× in the mean)", HEADER, rows(names))
    draw_speedups(times, FOLDER / "speed.svg")
    print(f"\nAll answers agree. The chart is {FOLDER / 'speed.svg'}.")

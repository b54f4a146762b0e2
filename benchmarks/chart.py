"""The chart of docs/performance.md."""

from pathlib import Path


def draw_speedups(times: dict[str, tuple[float, float]], path: Path) -> None:
    """For each workload, from (our seconds, the fastest peer's seconds)."""
    import matplotlib
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 1 + 0.3 * len(times)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(times), [theirs / ours for ours, theirs in times.values()], color="#2f6f9f", height=0.65)
    axes.bar_label(bars, [f"{ours:.2f} s against {theirs:.2f} s" for ours, theirs in times.values()], padding=4, size=8)
    axes.axvline(1, color="#333", linewidth=1)
    axes.set_xlabel("times as fast as the fastest of pyfim, rusket and fastapriori")
    axes.invert_yaxis()
    axes.margins(x=0.25, y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "sqlrules"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})

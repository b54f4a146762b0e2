"""The warning of `print(result)` that baskets of very different sizes raise the lift of unrelated items.

It is judged from the counts that the run stored, so that printing needs neither the baskets nor NumPy.
"""

from collections.abc import Iterator, Mapping

from sqlrules.db import build
from sqlrules.db.render import SqlFile
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/summary")

# Sizes vary widely if the baskets hold this many times the pairs that they would if items fell into them at random.
_EXCESS_OF_PAIRS = 1.2
# A smaller share of the lines, of the baskets or of a size is overlooked.
_NEGLIGIBLE = 0.1


def warning_on_lift(result: OpenResult, segments: set[str | None]) -> Iterator[str]:
    """Yield the warning if basket sizes vary widely in any of these segments, which are given as text."""
    options = result.stored.run.options
    if not segments or options["shape"] == "wide" or "basket_sizes" not in result.stored.columns["run"]:
        return
    query = SQL.query("basket_sizes", run=result.run, segment=result.segment, segments=build.array(segments))
    attributes = len(options.get("attributes", ()))
    histograms = [
        {size["lines"] - attributes: size["baskets"] for size in sizes if size["lines"] >= attributes}
        for (sizes,) in result.session.run(query)
    ]
    uneven = [sizes for sizes in histograms if _lines_vary_widely(sizes, lines_per_item=1 + len(options["levels"]))]
    if not uneven:
        return
    itemsets = result.stored.table("itemsets")
    query = SQL.query("distinct_share", run=result.run, itemsets=itemsets, segment=result.segment)
    distinct_share = result.session.value(query)
    if not all(_may_be_due_to_repeats(sizes, distinct_share) for sizes in uneven):
        yield f"Basket sizes vary, so chance alone gives a lift above 1; {_remedy(result)} allows for that."


def _lines_vary_widely(baskets_by_lines: Mapping[int, int], lines_per_item: int) -> bool:
    """Tell whether E[s(s - 1)] / E[s]^2 is well above 1, where s is a basket's size without its items' ancestors.

    >>> _lines_vary_widely({2: 85, 12: 15}, 1), _lines_vary_widely({8: 50, 12: 50}, 1)
    (True, False)
    """
    sizes = {lines / lines_per_item: baskets for lines, baskets in baskets_by_lines.items()}
    all_items = sum(size * baskets for size, baskets in sizes.items())
    all_pairs = sum(size * (size - 1) * baskets for size, baskets in sizes.items())
    return all_pairs * sum(sizes.values()) >= _EXCESS_OF_PAIRS * all_items**2


def _may_be_due_to_repeats(baskets_by_lines: Mapping[int, int], distinct_share: float) -> bool:
    """Tell whether the baskets may all have one number of distinct items, and differ only in their repeated lines.

    A basket has no more distinct items than lines. So sizes surely differ if many baskets have fewer lines than the
    mean basket has distinct items.

    >>> _may_be_due_to_repeats({4: 90, 40: 10}, 0.53), _may_be_due_to_repeats({1: 30, 4: 60, 40: 10}, 0.53)
    (True, False)
    """
    if distinct_share >= 1 - _NEGLIGIBLE:
        return False
    all_lines = sum(lines * baskets for lines, baskets in baskets_by_lines.items())
    all_baskets = sum(baskets_by_lines.values())
    clearly_below_mean = (1 - _NEGLIGIBLE) * distinct_share * all_lines / all_baskets
    small_baskets = sum(baskets for lines, baskets in baskets_by_lines.items() if lines < clearly_below_mean)
    return small_baskets < _NEGLIGIBLE * all_baskets


def _remedy(result: OpenResult) -> str:
    if "adjusted_lift" in result.own_columns:
        return "adjusted_lift"
    # `bought_together` takes no `rank_by`.
    return "the report" if "score" in result.own_columns else "rank_by='adjusted_lift'"

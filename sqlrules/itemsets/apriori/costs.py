"""Estimates of the seconds that Apriori's steps take. They choose methods, and never change a result."""

from math import comb, log10

from sqlrules.itemsets.apriori.candidates import Candidates

# These costs are seconds, measured as in benchmarks/README.md. Only their ratios matter.
_PER_LEVEL = 0.008
PER_LINE = 50e-9
PER_PAIR = 15e-9
PER_DISTINCT_PAIR = 55e-9
PER_SUBSET = 60e-9
PER_BITMAP_BYTE = 1e-9


def grouping(lines: float) -> float:
    return lines * PER_LINE


def sparse_level(pairs: float, candidates: int) -> float:
    # Each pair is met twice: to count it, and to prune the baskets for the next level.
    return 2 * pairs * PER_PAIR + min(pairs, candidates) * PER_DISTINCT_PAIR


def dense_level(candidates: Candidates, baskets: int) -> float:
    per_candidate = candidates.size * PER_SUBSET + candidates.generator_share * baskets / 8 * PER_BITMAP_BYTE
    return candidates.count * per_candidate


def dense_start(lines: int, itemsets: int, baskets: int) -> float:
    """Estimate the seconds to build the bitmaps when counting changes from sparse to dense."""
    return lines * PER_LINE / 3 + itemsets * baskets / 8 * PER_BITMAP_BYTE


def first_levels(lines: float, pairs: float, items: int, baskets: int, depth: int) -> float:
    """Estimate the seconds of levels 1 and 2, plus the fixed cost of the later levels that are likely."""
    density = min(1, lines / (baskets * items))  # Where most baskets hold most items, itemsets grow longer.
    levels = min(depth, items, max(1, log10(1 + pairs) - 2) * (1 + density))
    bitmaps = comb(items, 2) * (2 * PER_SUBSET + baskets / 8 * PER_BITMAP_BYTE)
    return (
        levels * _PER_LEVEL + grouping(lines) + (min(sparse_level(pairs, comb(items, 2)), bitmaps) if depth > 1 else 0)
    )


def remaining_levels(next_level: float, candidates: Candidates, depth: int) -> float:
    """Estimate the seconds of all remaining levels, given those of the next one.

    The estimate assumes that candidates go on proving frequent as often as in the last level.
    """
    seconds = _PER_LEVEL + next_level
    if candidates.size == 2:
        return seconds
    for added in range(3, depth - candidates.size + 3):
        chance = candidates.frequent_share ** (comb(added, 2) - 1)
        later = chance * sum(classes * float(comb(n, added)) for n, classes in candidates.class_sizes.items())
        if later < 1:
            break
        seconds += _PER_LEVEL + next_level * later / candidates.count
    return seconds

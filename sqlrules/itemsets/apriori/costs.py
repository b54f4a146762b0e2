"""Estimates of the seconds that Apriori's steps take. They choose methods, and never change a result."""

from math import comb, log10

from sqlrules.itemsets.apriori.candidates import Candidates

# Measured as in benchmarks/README.md. Only the ratios matter.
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
    return lines * PER_LINE / 3 + itemsets * baskets / 8 * PER_BITMAP_BYTE


def first_levels(lines: float, pairs: float, items: int, baskets: int, depth: int) -> float:
    """Levels 1 and 2, and the fixed cost of those that so many pairs are likely to lead to."""
    density = min(1, lines / (baskets * items))  # where most baskets hold most items, itemsets grow longer
    levels = min(depth, items, max(1, log10(1 + pairs) - 2) * (1 + density))
    bitmaps = comb(items, 2) * (2 * PER_SUBSET + baskets / 8 * PER_BITMAP_BYTE)
    return (
        levels * _PER_LEVEL + grouping(lines) + (min(sparse_level(pairs, comb(items, 2)), bitmaps) if depth > 1 else 0)
    )


def remaining_levels(next_level: float, candidates: Candidates, depth: int) -> float:
    """The next level, and those after it if the members of a class go on combining as readily as in the last one."""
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

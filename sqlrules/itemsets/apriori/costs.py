"""Estimates of the seconds that Apriori's steps take. They choose methods, and never change a result."""

from math import comb, log10

from sqlrules.itemsets.apriori.outlook import Outlook
from sqlrules.itemsets.limits import Limits

# Measured as in docs/performance.md. Only the ratios matter.
_PER_LEVEL = 0.008
_PER_LINE = 50e-9
_PER_PAIR = 15e-9
_PER_DISTINCT_PAIR = 55e-9
_PER_SUBSET = 60e-9
_PER_BITMAP_BYTE = 1e-9


def grouping(lines: float) -> float:
    return lines * _PER_LINE


def sparse_level(pairs: float, candidates: int) -> float:
    # Each pair is met twice: to count it, and to narrow the baskets for the next level.
    return 2 * pairs * _PER_PAIR + min(pairs, candidates) * _PER_DISTINCT_PAIR


def dense_level(outlook: Outlook, baskets: int) -> float:
    per_candidate = outlook.size * _PER_SUBSET + outlook.free * baskets / 8 * _PER_BITMAP_BYTE
    return outlook.candidates * per_candidate


def dense_start(lines: int, itemsets: int, baskets: int) -> float:
    return lines * _PER_LINE / 3 + itemsets * baskets / 8 * _PER_BITMAP_BYTE


def first_levels(lines: float, pairs: float, items: int, baskets: int, limits: Limits) -> float:
    """Levels 1 and 2, and the fixed cost of those that so many pairs are likely to lead to."""
    levels = min(limits.length, items, max(1, log10(1 + pairs) - 2))
    bitmaps = comb(items, 2) * (2 * _PER_SUBSET + baskets / 8 * _PER_BITMAP_BYTE)
    return (
        levels * _PER_LEVEL
        + grouping(lines)
        + (min(sparse_level(pairs, comb(items, 2)), bitmaps) if limits.length > 1 else 0)
    )


def remaining_levels(next_level: float, outlook: Outlook, limits: Limits) -> float:
    """The next level, and those after it if siblings go on combining as readily as in the last one."""
    seconds = _PER_LEVEL + next_level
    if outlook.size == 2:
        return seconds
    for added in range(3, limits.length - outlook.size + 3):
        chance = outlook.survival ** (comb(added, 2) - 1)
        candidates = chance * sum(parents * float(comb(n, added)) for n, parents in outlook.families.items())
        if candidates < 1:
            break
        seconds += _PER_LEVEL + next_level * candidates / outlook.candidates
    return seconds

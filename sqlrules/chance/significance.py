"""Testing a count against any expected count.

Fisher's test draws one side's baskets from a population of N. Here the population is the one in which chance gives
the expected count. That keeps the count within both sides' own, and is Fisher's test itself for the plain baseline.
"""

from collections.abc import Callable

import numpy as np

from sqlrules.chance.fisher import Floats, deviance, log_tail

_LARGEST_POPULATION = 1e15


def is_plain(baseline: str | None, shape: str | None) -> bool:
    """Tell whether the options alone choose the plain baseline. Baskets that all have one size may choose it too."""
    return baseline == "plain" or (baseline is None and shape == "wide")


def population(left: Floats, right: Floats, expected: Floats) -> Floats:
    """Return the population in which independent sides of these counts would meet `expected` times.

    It is rounded down, which can only raise the chance of a high count.
    """
    exact = left * right / np.maximum(expected, left * right / _LARGEST_POPULATION)
    return np.maximum(np.floor(exact * (1 + 1e-12)), np.maximum(left, right))


def log_p_of_more(
    both: Floats, left: Floats, right: Floats, total: Floats, check: Callable[[], None], log_level: float | Floats = 0
) -> Floats:
    """Return ln P(at least `both`). It is left at 0 where it is surely above `log_level`, which spares most work."""
    could_pass = _least_log_p(both, left, right, total) <= log_level
    logs = np.zeros(len(both))
    logs[could_pass] = log_tail(both[could_pass], left[could_pass], right[could_pass], total[could_pass], check)
    return logs


def _least_log_p(both: Floats, left: Floats, right: Floats, total: Floats) -> Floats:
    """Return a lower bound on ln p, so that hopeless tables need no exact test.

    The bound is on the tail's first term, by Stirling's formula. Chi squared bounds the other three cells' deviance.
    """
    expected = left * right / np.maximum(total, 1)
    others = (left - expected, right - expected, total - left - right + expected)
    chi_squared = (both - expected) ** 2 * sum(1 / np.maximum(cell, 1e-9) for cell in others)
    first_term = -deviance(both, expected) - chi_squared - np.log(2 * np.pi * (both + 1)) / 2 - 1
    return np.where(both > expected, first_term, -1.0)


def log_p_of_fewer(
    both: Floats, left: Floats, right: Floats, total: Floats, check: Callable[[], None], log_level: float | Floats = 0
) -> Floats:
    """Return ln P(at most `both`), which is that of at least `left - both` baskets with only the left side."""
    total = np.maximum(total, left + right - both)
    return log_p_of_more(left - both, left, total - right, total, check, log_level)

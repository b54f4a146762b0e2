"""Testing a count against any expected count.

Fisher's test draws one side's baskets from a population of N. Here the population is the one in which chance gives
the expected count. That keeps the count within both sides' own, and is Fisher's test itself for the plain baseline.
"""

from collections.abc import Callable

import numpy as np

from sqlrules.chance.fisher import Floats, log_tail

_LARGEST_POPULATION = 1e15


def population(left: Floats, right: Floats, expected: Floats) -> Floats:
    """Rounded down, which can only raise the chance of a high count."""
    exact = left * right / np.maximum(expected, left * right / _LARGEST_POPULATION)
    return np.maximum(np.floor(exact * (1 + 1e-12)), np.maximum(left, right))


def log_p_of_more(
    both: Floats, left: Floats, right: Floats, total: Floats, check: Callable[[], None], log_level: float | Floats = 0
) -> Floats:
    """ln P(at least `both`). It is left at 0 where it is surely above a level, which spares most of the work."""
    excess = both * total - left * right
    spread = left * right * (total - left) * (total - right) / total
    # No table's p-value is below exp(-chi squared) by more than this margin.
    least_chi_squared = -0.8 * np.asarray(log_level) - 2
    could_pass = (least_chi_squared < 0) | ((excess > 0) & (excess * excess >= least_chi_squared * spread))
    logs = np.zeros(len(both))
    logs[could_pass] = log_tail(both[could_pass], left[could_pass], right[could_pass], total[could_pass], check)
    return logs


def log_p_of_fewer(
    both: Floats, left: Floats, right: Floats, total: Floats, check: Callable[[], None], log_level: float | Floats = 0
) -> Floats:
    """ln P(at most `both`): that of at least so many of the left side's baskets without the right."""
    total = np.maximum(total, left + right - both)
    return log_p_of_more(left - both, left, total - right, total, check, log_level)

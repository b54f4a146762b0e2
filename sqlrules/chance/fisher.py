"""The hypergeometric upper tail, accurate to about 1e-13 for any N.

A difference of log-factorials would lose digits as N grows, so the first term comes from Loader's
saddle-point form ("Fast and accurate computation of binomial probabilities", 2000).
"""

import math
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_TINY = 1e-100
_SMALL = 256
_SMALL_CORRECTIONS = np.array([0.0] + [math.lgamma(n + 1) - n * math.log(n) + n for n in range(1, _SMALL)])


def log_tail(both: Floats, left: Floats, right: Floats, total: Floats, check: Callable[[], None]) -> Floats:
    """Return ln P(X >= both), where X is how many of `left` baskets drawn from `total` hold the right side.

    `check` is called between rounds, and may raise an error to cancel the work.
    """
    # Sum away from the mean, where the terms shrink. Below the mean that gives the complement,
    # which is the upper tail of the baskets that lack the right side.
    below = both * total < left * right
    certain = both <= np.maximum(0, left + right - total)
    flip = below & ~certain
    both, right = np.where(flip, left - both + 1, both), np.where(flip, total - right, right)
    cells = [both, left - both, right - both, total - left - right + both]
    logs = np.minimum(0, _log_mass(cells, left, right, total) + np.log(_relative_sum(cells, ~certain, check)))
    logs[flip] = np.log1p(-np.exp(logs[flip]))
    logs[certain] = 0
    return logs


def _log_mass(cells: list[Floats], left: Floats, right: Floats, total: Floats) -> Floats:
    """Return the logarithm of the probability of exactly these four cells, given the table's totals."""
    rows, columns = (left, total - left), (right, total - right)
    expected = [row * column / total for row in rows for column in columns]
    logs = sum(map(_correction, (*rows, *columns)), -_correction(total))
    for cell, mean in zip(cells, expected, strict=True):
        logs -= _correction(cell) + deviance(cell, mean)
    return logs


def _correction(n: Floats) -> Floats:
    """Return ln n! - (n ln n - n), from a table for small n and from Stirling's series for the rest."""
    large = np.maximum(n, _SMALL)
    series = np.log(2 * np.pi * large) / 2 + (1 / 12 - 1 / (360 * large * large)) / large
    return np.where(n < _SMALL, _SMALL_CORRECTIONS[np.minimum(n, _SMALL - 1).astype(np.intp)], series)


def deviance(count: Floats, expected: Floats) -> Floats:
    """Return n ln(n / e) - (n - e), the evidence that a count n gives against its expected value e.

    A high count's p-value is below exp(-deviance), by Chernoff's bound.
    """
    gap = count - expected
    deviances: Floats = count * np.log(np.maximum(count, _TINY) / np.maximum(expected, _TINY)) - gap
    # Where the two terms nearly cancel, a series keeps the digits.
    near = np.flatnonzero(np.abs(gap) < 0.01 * (count + expected))
    count, gap = count[near], gap[near]
    v = gap / (count + expected[near])
    square = v * v
    deviances[near] = gap * v + 2 * count * v * square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square / 9)))
    return deviances


def _relative_sum(cells: list[Floats], wanted: NDArray[np.bool_], check: Callable[[], None]) -> Floats:
    """Return the tail divided by its first term. The fewer sums are still open, the more terms each round adds."""
    sums = np.ones(len(wanted))
    open_ = np.flatnonzero(wanted & (cells[1] > 0) & (cells[2] > 0))
    terms, taken = np.ones(len(open_)), 0
    while len(open_):
        check()
        steps = taken + np.arange(max(2, min(2 * taken, 2**19 // len(open_))))[:, None]
        both, left_only, right_only, neither = (cell[open_] for cell in cells)
        ratios = np.maximum(left_only - steps, 0) * (right_only - steps) / ((both + 1 + steps) * (neither + 1 + steps))
        block = terms * np.cumprod(ratios, axis=0)
        sums[open_] += block.sum(axis=0)
        going = block[-1] > 1e-17 * sums[open_]
        open_, terms, taken = open_[going], block[-1][going], taken + len(steps)
    return sums

"""Giant baskets, such as stock counts. Their pairs say nothing about what sells together, and can outnumber all others.

Each function takes a histogram as two sequences: the sizes that baskets have, ascending, and how many have each.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate

from sqlrules.errors import SqlRulesError, counted

# A basket is a giant if it is this many times the median size. The bounds hold however small or large the median is.
_TIMES_THE_MEDIAN = 100
_LEAST_LIMIT, _HIGHEST_LIMIT = 500, 10_000


class GiantBaskets(SqlRulesError):
    """A few baskets hold more pairs of items than a call can go through."""


def largest_ordinary_size(sizes: Sequence[int], baskets: Sequence[int]) -> int:
    """Give the size above which a basket is a giant.

    >>> largest_ordinary_size([2, 8, 40_000], [100, 200, 4])
    800
    """
    reached = list(accumulate(baskets))
    median = sizes[bisect_left(reached, reached[-1] / 2)] if reached else 0
    return min(max(_TIMES_THE_MEDIAN * median, _LEAST_LIMIT), _HIGHEST_LIMIT)


def way_to_leave_out(sizes: Sequence[int], baskets: Sequence[int]) -> str | None:
    """Give a sentence that names the giant baskets and the setting that leaves them out, or None if there are none."""
    limit = largest_ordinary_size(sizes, baskets)
    giants = sum(many for size, many in zip(sizes, baskets, strict=True) if size > limit)
    if not giants:
        return None
    return (
        f"The source has {counted(giants, 'giant baskets')} of up to {sizes[-1]:,} items, such as a stock count would "
        f"be; max_basket_size={limit} leaves such baskets out."
    )

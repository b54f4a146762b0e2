"""The compiled steps that find one cart's best offers, in the order of sql/recommending/query.sql.

Call `hold` for each item of the cart, `meet_offers` for each antecedent that it holds, and then `pick_best`. A cart
meets hundreds of offers and keeps a few, and a flat array sums them many times as fast as a GROUP BY. Each array that
is passed to a kernel costs as much as the work for one cart, so the arrays stand side by side as fields of records.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Records, signed, step, unsigned

# An offer is one item of one rule's consequent. Priorities are distinct, and 0 is best. Without a score, it has 0.
OFFER = np.dtype([("id", np.uint32), ("priority", np.int32), ("score", np.float64)])
# A tally is the working memory for one cart at a time. It has a record for each id.
_TALLY = np.dtype(
    [
        ("best", np.int32),  # Each id has the priority of its best offer so far.
        ("met", np.uint32),  # This lists the cart's ids, and then those that were offered.
        ("sum", np.float64),  # Each id has the sum of its offers' scores.
        ("top_priority", np.int64),  # These two list the answer, best first.
        ("top_sum", np.float64),
    ]
)
_NOT_MET, _HELD = 2**31 - 1, -1  # These stand in place of a priority for an item that has no offer, or is in the cart.


def records(kind: np.dtype[np.void], columns: Mapping[str, NDArray[Any]]) -> Records:
    """Make records of a kind from the columns that are named like its fields. A field without a column is 0."""
    rows = np.zeros(len(next(iter(columns.values()))), kind)
    for name in columns.keys() & set(kind.names or ()):
        rows[name] = columns[name]
    return rows


def new_tally(ids: int, *more_fields: tuple[str, type]) -> Records:
    """Make an empty tally for some number of ids, with any further fields that the calling kernel needs."""
    tally = np.zeros(ids + 1, np.dtype([*_TALLY.descr, *more_fields], align=True))
    tally["best"] = _NOT_MET
    return tally


@step
def hold(item: int, tally: Records, met: int) -> int:
    """Mark an item as being in the cart, so that it is not offered. Return the new number of ids met."""
    is_new = tally[item]["best"] == _NOT_MET
    tally[met]["met"], tally[item]["best"] = item, _HELD
    return met + signed(is_new)


@step
def meet_offers(offers: Records, first: int, end: int, tally: Records, met: int) -> int:
    """Add the offers from `first` to `end` to the tally. Return the new number of ids met."""
    for place in range(unsigned(first), unsigned(end)):
        offer = offers[place]
        item = tally[offer["id"]]
        tally[unsigned(met)]["met"] = offer["id"]
        met += item["best"] == _NOT_MET
        item["best"] = min(item["best"], offer["priority"])
        item["sum"] += offer["score"]
    return met


@step
def pick_best(tally: Records, met: int, n: int, by_sum: bool) -> int:
    """List the best `n` offers at the top of the tally, and clear it for the next cart. Return how many there are."""
    found = signed(0)
    for place in range(met):
        item = tally[tally[place]["met"]]
        priority, total = signed(item["best"]), item["sum"]
        item["best"], item["sum"] = _NOT_MET, 0
        if priority == _HELD:
            continue
        if found < n:
            tally[found]["top_priority"], tally[found]["top_sum"] = priority, total
            found += 1
            if found == n:
                _make_heap(tally, found, by_sum)
        elif _is_better(priority, total, tally[0], by_sum):
            _sift_down(priority, total, tally, signed(0), found, by_sum)
    if found < n:
        _make_heap(tally, found, by_sum)
    for size in range(found - 1, 0, -1):
        last, worst = tally[size], tally[0]
        priority, total = last["top_priority"], last["top_sum"]
        last["top_priority"], last["top_sum"] = worst["top_priority"], worst["top_sum"]
        _sift_down(priority, total, tally, signed(0), size, by_sum)
    return found


@step
def _make_heap(tally: Records, size: int, by_sum: bool) -> None:
    """Arrange the listed offers as a heap, with the worst at its root."""
    for place in range(size // 2 - 1, -1, -1):
        _sift_down(tally[place]["top_priority"], tally[place]["top_sum"], tally, place, size, by_sum)


@step
def _sift_down(priority: int, total: float, tally: Records, place: int, size: int, by_sum: bool) -> None:
    """Put an offer in the heap instead of the one at `place`, and move it down past all that are worse."""
    while 2 * place + 1 < size:
        child = 2 * place + 1
        left = tally[child]
        child += child + 1 < size and _is_better(left["top_priority"], left["top_sum"], tally[child + 1], by_sum)
        worse = tally[child]
        if not _is_better(priority, total, worse, by_sum):
            break
        tally[place]["top_priority"], tally[place]["top_sum"] = worse["top_priority"], worse["top_sum"]
        place = child
    tally[place]["top_priority"], tally[place]["top_sum"] = priority, total


@step
def _is_better(priority: int, total: float, listed: Any, by_sum: bool) -> bool:
    if by_sum and total != listed["top_sum"]:
        return bool(total > listed["top_sum"])
    return bool(priority < listed["top_priority"])

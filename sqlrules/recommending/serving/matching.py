"""The kernel that finds a cart's best offers. Their order is that of sql/store/macro.sql.

Each array that a kernel takes costs some microseconds, as much as the work itself. So it takes just three, of records.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Records, kernel, step

ROOT = 0
PARENT_SHIFT = 32

# The trie of the antecedents, by `key`: parent << PARENT_SHIFT | id. Ids ascend along each path.
EDGE = np.dtype([("key", np.int64), ("node", np.int64), ("first_offer", np.int32), ("end_offer", np.int32)])
# One item of one rule's consequent. A lower priority is better, and a rule without a score has 0.
OFFER = np.dtype([("id", np.int32), ("priority", np.int32), ("score", np.float64)])
# Room for one cart at a time: several arrays side by side, each as long as there are ids.
TALLY = np.dtype(
    [
        ("top_offer", np.int64),  # the answer, best first
        ("top_sum", np.float64),
        ("cart", np.int32),  # its ids, ascending
        ("met", np.int32),  # the ids that were offered
        ("best", np.int64),  # by id: the best offer so far, or -1
        ("sum", np.float64),  # by id: of the scores
        ("node", np.int64),  # for each step down the trie, where it started,
        ("place", np.int64),  # and the place in the cart to go on from
    ]
)


def records(kind: np.dtype[np.void], columns: Mapping[str, NDArray[Any]]) -> Records:
    """From the columns that are named as its fields. A field without one is 0."""
    rows = np.zeros(len(next(iter(columns.values()))), kind)
    for name in columns.keys() & set(kind.names or ()):
        rows[name] = columns[name]
    return rows


def new_tally(ids: int) -> Records:
    tally = np.zeros(ids + 1, TALLY)
    tally["best"] = -1
    return tally


@kernel
def best_offers(edges: Records, offers: Records, tally: Records, cart_size: int, n: int, by_sum: bool) -> int:
    """Find up to n offers for the tally's cart, and say how many."""
    offered, found = _gather(edges, offers, tally, cart_size), 0
    for item in tally["cart"][:cart_size]:
        tally[item]["best"] = -1
    for item in tally["met"][:offered]:
        offer, total = tally[item]["best"], tally[item]["sum"]
        tally[item]["best"], tally[item]["sum"] = -1, 0
        if offer < 0:
            continue
        place = found
        while place:
            other, other_total = tally[place - 1]["top_offer"], tally[place - 1]["top_sum"]
            is_decided_by_sum = by_sum and total != other_total
            if total < other_total if is_decided_by_sum else offers[offer]["priority"] > offers[other]["priority"]:
                break
            tally[place]["top_offer"], tally[place]["top_sum"] = other, other_total
            place -= 1
        tally[place]["top_offer"], tally[place]["top_sum"] = offer, total
        found = min(found + 1, n)
    return found


@step
def _gather(edges: Records, offers: Records, tally: Records, cart_size: int) -> int:
    """Tally the offers of each node whose items are all in the cart. Gives how many different items they are."""
    offered = depth = place = 0
    node = ROOT
    while place < cart_size or depth:
        if place == cart_size:
            depth -= 1
            node, place = tally[depth]["node"], tally[depth]["place"]
            continue
        key = node << PARENT_SHIFT | tally[place]["cart"]
        at, place = np.searchsorted(edges["key"], key), place + 1
        if at == len(edges) or edges[at]["key"] != key:
            continue
        tally[depth]["node"], tally[depth]["place"] = node, place
        node, depth = edges[at]["node"], depth + 1
        for offer in range(edges[at]["first_offer"], edges[at]["end_offer"]):
            item = offers[offer]["id"]
            if tally[item]["best"] < 0:
                tally[offered]["met"], tally[item]["best"] = item, offer
                offered += 1
            elif offers[offer]["priority"] < offers[tally[item]["best"]]["priority"]:
                tally[item]["best"] = offer
            tally[item]["sum"] += offers[offer]["score"]
    return offered

"""The kernel that serves one cart: it walks the trie of antecedents, and picks the best of their offers."""

import numpy as np

from sqlrules.compiled import Records, kernel, signed
from sqlrules.recommending.choosing.best_offers import hold, meet_offers, pick_best

ROOT = 0
PARENT_SHIFT = 32

# The trie's edges are sorted by `key`, which is parent << PARENT_SHIFT | id. Ids ascend along each path.
EDGE = np.dtype([("key", np.int64), ("node", np.int64), ("first_offer", np.int32), ("end_offer", np.int32)])
# The kernel needs these fields in its tally: the cart's ids in ascending order and, for each step down the trie, the
# node that it started from and the place in the cart to go on from.
WALK_FIELDS = ("cart", np.int32), ("node", np.int32), ("place", np.int32)


@kernel
def serve_cart(edges: Records, offers: Records, tally: Records, cart_size: int, n: int, by_sum: bool) -> int:
    """List up to `n` offers for the tally's cart at the top of the tally. Return how many there are."""
    met = signed(0)
    for item in tally["cart"][:cart_size]:
        met = hold(item, tally, met)
    node, depth, place = ROOT, 0, 0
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
        met = meet_offers(offers, edges[at]["first_offer"], edges[at]["end_offer"], tally, met)
    return pick_best(tally, met, n, by_sum)

"""Chance by shuffling: every basket keeps its size and every item its count. It shares no code with the product."""

import random
from collections import Counter
from itertools import combinations

_ROUNDS_TO_FORGET = 20
_ROUNDS_BETWEEN_COPIES = 2


def shuffled_copies(baskets, copies, seed, fixed=frozenset()):
    """Shuffle by curveball trades (Strona et al., 2014). The `fixed` items stay in their baskets."""
    rng, movable = random.Random(seed), [set(basket) - fixed for basket in baskets]
    for _ in range(_ROUNDS_TO_FORGET):
        _trade_in_random_pairs(movable, rng)
    for _ in range(copies):
        for _ in range(_ROUNDS_BETWEEN_COPIES):
            _trade_in_random_pairs(movable, rng)
        yield [moved | (fixed & set(basket)) for moved, basket in zip(movable, baskets, strict=True)]


def _trade_in_random_pairs(baskets, rng):
    """Two baskets pool the items that only one of them holds, and each draws as many as it gave."""
    order = rng.sample(range(len(baskets)), len(baskets))
    for one, other in zip(order[::2], order[1::2], strict=False):
        shared, pool = baskets[one] & baskets[other], sorted(baskets[one] ^ baskets[other])
        drawn = set(rng.sample(pool, len(baskets[one]) - len(shared)))
        baskets[one], baskets[other] = shared | drawn, shared | (set(pool) - drawn)


def itemset_counts(baskets, longest):
    """Count the baskets of each itemset, which is keyed by its sorted items."""
    return Counter(
        items for basket in baskets for size in range(1, longest + 1) for items in combinations(sorted(basket), size)
    )

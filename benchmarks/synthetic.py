"""Baskets whose true associations are known: none at all, or those that were planted."""

import numpy as np
import pyarrow as pa


def shuffle(baskets: np.ndarray, items: np.ndarray, seed: int, rounds: int = 24) -> pa.Table:
    """Trade items between random lines, so that every basket keeps its size and every item its count.

    Both columns are whole numbers from 0, and no line stands twice.
    """
    rng, items, span = np.random.default_rng(seed), items.copy(), int(items.max()) + 1
    rows = baskets.astype(np.int64) * span
    for _ in range(rounds):
        one, other = rng.permutation(len(items))[: len(items) // 2 * 2].reshape(2, -1)
        # A trade is off if it touches a line that exists or that another trade would make. That holds both ways
        # round, and so no arrangement is favoured.
        lines = np.concatenate([rows[one] + items[other], rows[other] + items[one]])
        lines = np.concatenate([lines, rows[one] + items[one], rows[other] + items[other], rows + items])
        _, places, times = np.unique(lines, return_inverse=True, return_counts=True)
        made, given_up = times[places[: 4 * len(one)]].reshape(2, 2, -1)
        is_on = (made == 1).all(axis=0) & (given_up == 2).all(axis=0)
        items[one[is_on]], items[other[is_on]] = items[other[is_on]], items[one[is_on]]
    return pa.table({"basket": baskets, "item": items})


def uneven_baskets(seed: int, baskets: int = 4000, items: int = 200) -> list[set[str]]:
    """Unrelated items of skewed popularity. Most baskets hold a few, and some hold a large part of the catalogue."""
    rng = np.random.default_rng(seed)
    popularity = 1 / np.arange(4, items + 4)
    sizes = np.clip(rng.lognormal(1.4, 1.1, baskets).astype(int), 1, items // 2)
    return [
        {f"item {item}" for item in rng.choice(items, size, replace=False, p=popularity / popularity.sum())}
        for size in sizes
    ]


def plant_group(baskets: list[set[str]], group: list[str], share: float, seed: int) -> None:
    """A share of the baskets get most of a group, and a few others get one of its items."""
    rng = np.random.default_rng(seed)
    for basket in baskets:
        chance = 0.7 if rng.random() < share else 0.001 * len(basket)
        basket.update(item for item in group if rng.random() < chance)

"""The recommenders that a feed is compared with. Each turns a 0/1 matrix of baskets into weights between items."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse


def best_sellers(baskets: sparse.csr_array) -> Iterator[np.ndarray]:
    yield np.tile(baskets.sum(axis=0), (baskets.shape[1], 1))


def item_knn(baskets: sparse.csr_array) -> Iterator[np.ndarray]:
    """Shrunk cosines to each item's nearest neighbours, for several settings."""
    together = (baskets.T @ baskets).toarray()
    norms = np.sqrt(together.diagonal())
    np.fill_diagonal(together, 0)
    for shrinkage in (1, 50):
        cosines = together / (np.outer(norms, norms) + shrinkage)
        ascending = np.sort(cosines, axis=1)
        for neighbours in (10, 50, 200):
            yield cosines * (cosines >= ascending[:, [-min(neighbours, len(norms))]])


def ease(baskets: sparse.csr_array, penalties: tuple[int, ...] = (3, 10, 30, 100, 300, 1000)) -> Iterator[np.ndarray]:
    """Steck, 2019: a ridge regression of each item on all others, in closed form."""
    together = (baskets.T @ baskets).toarray()
    for penalty in penalties:
        inverse = np.linalg.inv(together + penalty * np.eye(len(together), dtype=together.dtype))
        yield -inverse / inverse.diagonal()  # the diagonal should be 0, but a cart's own items are never offered


def hit_rate(weights: np.ndarray, carts: sparse.csr_array, hidden: np.ndarray, n: int = 10) -> float:
    """The share of the carts whose hidden item is among their best n. It loses a tie, and needs a weight."""
    hits = 0
    for start in range(0, len(hidden), 2000):
        some, wanted = carts[start : start + 2000], hidden[start : start + 2000]
        scores = some @ weights
        scores[some.nonzero()] = -np.inf
        own = scores[np.arange(len(wanted)), wanted]
        hits += (((scores >= own[:, None]).sum(axis=1) <= n) & (own != 0)).sum()
    return float(hits / len(hidden))

"""Totals of given itemsets over all baskets: their counts, and their buyers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sqlrules.compiled import Longs
from sqlrules.counting.batch import NO_BUYER, Batch, IdLists
from sqlrules.counting.by_group import count_by_group
from sqlrules.counting.integer_baskets import BatchCount, Columns, IntegerBaskets


def count_itemsets(baskets: IntegerBaskets, itemsets: IdLists) -> Longs:
    """Return the weighted number of baskets that hold each itemset."""
    return _by_itemset(baskets, partial(_counts, itemsets), itemsets)


def count_buyers(baskets: IntegerBaskets, itemsets: IdLists) -> Longs:
    """Count the distinct buyers among each itemset's baskets. A basket without a buyer counts as a buyer of its own."""
    return _by_itemset(baskets, partial(_buyers, itemsets), itemsets)


def count_without_habits(baskets: IntegerBaskets, itemsets: IdLists, few: int) -> Longs:
    """Return each itemset's count as if its `few` heaviest buyers had bought it no more often than the next one did."""
    itemset, buyer, counts = baskets.sum(partial(_counts_by_buyer, itemsets), keys=2)
    size, named = len(itemsets.offsets) - 1, buyer != NO_BUYER
    anonymous = np.bincount(itemset[~named], counts[~named], size)
    heaviest_first = np.lexsort((-counts[named], itemset[named]))
    itemset, counts = itemset[named][heaviest_first], counts[named][heaviest_first]
    is_next = np.arange(len(itemset)) - np.searchsorted(itemset, itemset) == few
    caps = (np.bincount(itemset, minlength=size) + anonymous > few).astype(np.int64)
    caps[itemset[is_next]] = counts[is_next]
    capped: Longs = (np.bincount(itemset, np.minimum(counts, caps[itemset]), size) + anonymous * (caps > 0)).astype(int)
    return capped


def _by_itemset(baskets: IntegerBaskets, count: BatchCount, itemsets: IdLists) -> Longs:
    totals = np.zeros(len(itemsets.offsets) - 1, np.int64)
    itemset, counts = baskets.sum(count, keys=1)
    totals[itemset] = counts
    return totals


def _counts(itemsets: IdLists, batch: Batch) -> Iterator[Columns]:
    for itemset, _, counts in count_by_group(batch, np.zeros_like(batch.weights), itemsets):
        yield itemset, counts


def _counts_by_buyer(itemsets: IdLists, batch: Batch) -> Iterator[Columns]:
    return count_by_group(batch, batch.buyers, itemsets)


def _buyers(itemsets: IdLists, batch: Batch) -> Iterator[Columns]:
    for itemset, buyer, counts in _counts_by_buyer(itemsets, batch):
        firsts = np.flatnonzero(np.diff(itemset, prepend=-1))
        yield itemset[firsts], np.add.reduceat(np.where(buyer == NO_BUYER, counts, 1), firsts)

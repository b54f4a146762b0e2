"""The baskets that a feed learns from: each different one once, in an order that only their items decide."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Longs
from sqlrules.counting import giants
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.integer_baskets import Columns, IntegerBaskets
from sqlrules.errors import counted

# A source with more lines than this is sampled. Each item then keeps about its equal share of _SAMPLED_BASKETS, or
# _LEAST_PER_ITEM baskets if that is more.
MOST_LINES = 10_000_000
_SAMPLED_BASKETS = 1_000_000
_LEAST_PER_ITEM = 30


class BasketSample(NamedTuple):
    """The distinct baskets to learn from. Each has two or more items, not counting ancestors."""

    baskets: IdLists  # Each basket has its ids in ascending order.
    weights: Longs  # Each basket stands for this many of the source's.
    sizes: Longs  # A size does not count ancestors.
    has_all_pairs: bool  # This is true if the sample's counts of pairs equal the source's.


def count_items(baskets: IntegerBaskets, keep: NDArray[np.bool_] | None = None) -> Longs:
    """Count the baskets that hold each id. With `keep`, count only baskets with two or more of the marked ids."""
    counts = np.zeros(len(baskets.segment_of), np.int64)
    ids, found = baskets.sum(partial(_item_counts, keep), keys=1)
    counts[ids] = found
    return counts


def take_sample(baskets: IntegerBaskets, is_usable: NDArray[np.bool_], lines: int) -> BasketSample:
    """Return the distinct baskets to learn from, sampled if the source has more than MOST_LINES lines.

    A basket is sampled at the rate of its rarest item, so a rare item loses none of its baskets.
    """
    is_product, strides = is_usable & ~baskets.is_ancestor, np.ones(len(is_usable), np.int64)
    if lines > MOST_LINES:
        strides += count_items(baskets, is_product) // max(_LEAST_PER_ITEM, _SAMPLED_BASKETS // len(is_usable))
    size_limit = _size_limit(baskets, is_product)
    hashes, ids, weights = baskets.sum(partial(_distinct_baskets, is_usable, is_product, strides, size_limit), keys=2)
    starts = np.flatnonzero(np.diff(hashes, prepend=-1))
    distinct = IdLists(np.append(starts, len(ids)), ids.astype(np.int32))
    # A lone item may stand beside an ancestor that is not its own, such as that of an excluded item.
    has_all_pairs = lines <= MOST_LINES and size_limit is None and not baskets.is_ancestor.any()
    return BasketSample(distinct, weights[starts].astype(np.int64), distinct.count_members(is_product), has_all_pairs)


def _size_limit(baskets: IntegerBaskets, is_product: NDArray[np.bool_]) -> int | None:
    """Return the size above which baskets are giants that the sample leaves out, or None if there is no giant."""
    sizes, counts = (column.tolist() for column in baskets.sum(partial(_count_sizes, is_product), keys=1))
    limit = giants.largest_ordinary_size(sizes, counts)
    left_out = sum(count for size, count in zip(sizes, counts, strict=True) if size > limit)
    if not left_out:
        return None
    if left_out == sum(counts):
        way_out = giants.way_to_leave_out(sizes, counts)
        raise giants.GiantBaskets(f"No basket is small enough to tell what sells together. {way_out}")
    baskets.session.note(
        f"The rules were chosen and scored without {counted(left_out, 'giant baskets')} of over {limit:,} items. "
        f"Their counts include such baskets, unless you pass max_basket_size={limit}."
    )
    return limit


def _count_sizes(is_product: NDArray[np.bool_], batch: Batch) -> Iterator[Columns]:
    """Yield rows of (size, baskets) for the baskets that hold a pair."""
    sizes = batch.baskets.count_members(is_product)
    counts = np.bincount(sizes, batch.weights * (sizes > 1)).astype(np.int64)
    yield np.flatnonzero(counts), counts[counts > 0]


def _item_counts(keep: NDArray[np.bool_] | None, batch: Batch) -> Iterator[Columns]:
    if keep is not None:
        batch = batch._replace(weights=batch.weights * (batch.baskets.count_members(keep) > 1))
    counts = batch.item_counts()
    yield np.flatnonzero(counts), counts[counts > 0]


def _distinct_baskets(
    is_usable: NDArray[np.bool_], is_product: NDArray[np.bool_], strides: Longs, size_limit: int | None, batch: Batch
) -> Iterator[Columns]:
    """Yield the sampled baskets as rows of (a hash of the basket's items, id, weight).

    About one basket in `stride` is kept, and its weight makes up for those that are not.
    """
    batch, all_ids = batch if is_usable[1:].all() else batch.without(~is_usable), np.arange(len(is_usable))
    ascending = batch.tid_lists(len(all_ids)).transposed(all_ids, batch.baskets.offsets)
    codes = np.random.default_rng(0).integers(2**64, size=len(all_ids), dtype=np.uint64)
    own_hashes = (np.add.reduceat(codes[ascending.ids], ascending.offsets[:-1]) >> 1).astype(np.int64)
    hashes, firsts, places = np.unique(own_hashes, return_index=True, return_inverse=True)
    weights = np.zeros(len(hashes), np.int64)
    np.add.at(weights, places, batch.weights)

    stride = np.minimum.reduceat(strides[ascending.ids], ascending.offsets[:-1])[firsts]
    sizes = ascending.count_members(is_product)[firsts]
    is_kept = (sizes > 1) & (sizes <= (size_limit or np.inf)) & (hashes % stride < weights)
    kept = ascending.take(firsts[is_kept])
    yield (
        np.repeat(hashes[is_kept], kept.lengths()),
        kept.ids,
        np.repeat(np.maximum(weights, stride)[is_kept], kept.lengths()),
    )

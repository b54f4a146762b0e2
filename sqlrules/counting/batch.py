"""Baskets as arrays, by basket and by item, for the kernels that count on them."""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from sqlrules.compiled import Ints, Longs, kernel
from sqlrules.db.arrow import to_numpy

NO_BUYER = -1


class IdLists(NamedTuple):
    """Many lists of ids in two arrays. List i is ids[offsets[i]:offsets[i + 1]]. Most methods need non-empty lists."""

    offsets: Longs
    ids: Ints

    @classmethod
    def of(cls, lists: pa.ChunkedArray) -> Self:
        """Convert an Arrow column of lists."""
        whole = lists.combine_chunks()
        offsets = to_numpy(whole.offsets).astype(np.int64) if len(whole) else np.zeros(1, np.int64)
        return cls(offsets - offsets[0], to_numpy(whole.flatten()).astype(np.int32))

    @classmethod
    def of_columns(cls, *columns: Ints | Longs) -> Self:
        """Make one list of each row of some columns, such as a pair of each row of two."""
        return cls(np.arange(len(columns[0]) + 1) * len(columns), np.column_stack(columns).ravel().astype(np.int32))

    @classmethod
    def of_places(cls, keys: Ints | Longs, size: int) -> Self:
        """List, for each key below `size`, the indexes at which it stands in `keys`. These lists may be empty."""
        offsets, places = offsets_of(counts_of(keys, size)), np.empty(len(keys), np.int32)
        _group_lines(keys.astype(np.int32), np.arange(len(keys), dtype=np.int32), offsets[:-1].copy(), places)
        return cls(offsets, places)

    def at(self, place: int) -> Ints:
        return self.ids[self.offsets[place] : self.offsets[place + 1]]

    def lengths(self) -> Longs:
        return np.diff(self.offsets)

    def count_members(self, is_member: NDArray[np.bool_]) -> Longs:
        """Count each list's ids that are in a set. `is_member` is indexed by id."""
        counts = np.zeros(len(self.offsets) - 1, np.int64)
        _count_members(self, is_member, counts)
        return counts

    def first_ids(self) -> Ints:
        return self.ids[self.offsets[:-1]]

    def take(self, places: Longs) -> "IdLists":
        lengths = self.lengths()[places]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[places] - offsets[:-1], lengths)
        return IdLists(offsets, self.ids[np.arange(offsets[-1]) + shifts])

    def followed_by(self, other: "IdLists") -> "IdLists":
        return IdLists(np.append(self.offsets, other.offsets[1:] + self.offsets[-1]), np.append(self.ids, other.ids))

    def transposed(self, order: Longs, offsets: Longs) -> "IdLists":
        """List, for each id, the lists of `order` that hold it, in that order.

        `offsets` says where each new list starts, and may leave it more room than it fills.
        """
        holders = np.empty(offsets[-1], np.int32)
        _transpose(self, order, offsets[:-1].copy(), holders)
        return IdLists(offsets, holders)

    def distinct(self) -> tuple["IdLists", Longs]:
        """Return each set of ids once, and each list's index among those. Sets are told apart by a 64-bit hash."""
        codes = np.random.default_rng(0).integers(2**64, size=self.ids.max(initial=0) + 1, dtype=np.uint64)
        hashes = np.add.reduceat(codes[self.ids], self.offsets[:-1])
        _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
        return self.take(firsts), places


class Batch(NamedTuple):
    """Some whole baskets, each with its distinct items. A basket without items is not among them."""

    baskets: IdLists
    weights: Longs
    buyers: Longs  # Each basket has the number of its customer, or NO_BUYER.

    @classmethod
    def of_lines(cls, places: Ints, ids: Ints, weights: Longs, buyers: Longs) -> Self:
        """Group lines into baskets.

        Line i is the item `ids[i]` in the basket `places[i]`, which indexes `weights` and `buyers`.
        """
        offsets, grouped = offsets_of(counts_of(places, len(weights))), np.empty(len(ids), np.int32)
        _group_lines(places, ids, offsets[:-1].copy(), grouped)
        _drop_repeats(offsets, grouped, np.full(ids.max(initial=0) + 1, -1, np.int32))
        filled = np.diff(offsets) > 0
        return cls(IdLists(np.append(0, offsets[1:][filled]), grouped[: offsets[-1]]), weights[filled], buyers[filled])

    @classmethod
    def of_batches(cls, batches: list[Self]) -> Self:
        """Join one or more batches into one."""
        if len(batches) == 1:
            return batches[0]
        lists, weights, buyers = zip(*batches, strict=True)
        offsets = offsets_of(np.concatenate([each.lengths() for each in lists]))
        ids = np.concatenate([each.ids for each in lists])
        return cls(IdLists(offsets, ids), np.concatenate(weights), np.concatenate(buyers))

    def without(self, is_left_out: NDArray[np.bool_]) -> "Batch":
        """Return the batch without some items, and without the baskets that become empty. The mask is indexed by id."""
        lengths = self.baskets.count_members(~is_left_out)
        rest = IdLists(offsets_of(lengths[lengths > 0]), self.baskets.ids[~is_left_out[self.baskets.ids]])
        return Batch(rest, self.weights[lengths > 0], self.buyers[lengths > 0])

    def tid_lists(self, items: int, order: Longs | None = None) -> IdLists:
        """List, for each id below `items`, the baskets that hold it, in `order` if given. These lists may be empty."""
        offsets = offsets_of(counts_of(self.baskets.ids, items))
        return self.baskets.transposed(np.arange(len(self.weights)) if order is None else order, offsets)

    def item_counts(self) -> Longs:
        """Return each item's weighted count, indexed by id up to the batch's highest."""
        counts = np.zeros(self.baskets.ids.max(initial=0) + 1, np.int64)
        _add_weights(self.baskets, self.weights, counts)
        return counts


def offsets_of(lengths: Longs) -> Longs:
    """Return where each list of these lengths starts, followed by where the last one ends."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))


def counts_of(keys: Ints | Longs, size: int) -> Longs:
    """Count each key below `size`. np.bincount would first copy the keys to twice their width."""
    counts = np.zeros(size, np.int64)
    _tally(keys.astype(np.int32, copy=False), counts)
    return counts


@kernel
def _tally(keys: Ints, counts: Longs) -> None:
    for key in keys:
        counts[key] += 1


@kernel
def _count_members(lists: IdLists, is_member: NDArray[np.bool_], counts: Longs) -> None:
    for place in range(len(counts)):
        for item in lists.ids[lists.offsets[place] : lists.offsets[place + 1]]:
            counts[place] += is_member[item]


@kernel
def _add_weights(baskets: IdLists, weights: Longs, counts: Longs) -> None:
    for basket in range(len(weights)):
        for line in range(baskets.offsets[basket], baskets.offsets[basket + 1]):
            counts[baskets.ids[line]] += weights[basket]


@kernel
def _group_lines(places: Ints, ids: Ints, cursors: Longs, grouped: Ints) -> None:
    for line in range(len(ids)):
        grouped[cursors[places[line]]] = ids[line]
        cursors[places[line]] += 1


@kernel
def _drop_repeats(offsets: Longs, ids: Ints, last_seen_in: Ints) -> None:
    kept = start = 0
    for basket in range(len(offsets) - 1):
        for line in range(start, offsets[basket + 1]):
            item = ids[line]
            ids[kept] = item
            kept += last_seen_in[item] != basket
            last_seen_in[item] = basket
        start, offsets[basket + 1] = offsets[basket + 1], kept


@kernel
def _transpose(baskets: IdLists, order: Longs, cursors: Longs, tids: Ints) -> None:
    for basket in order:
        for line in range(baskets.offsets[basket], baskets.offsets[basket + 1]):
            item = baskets.ids[line]
            tids[cursors[item]] = basket
            cursors[item] += 1

"""The baseline of some baskets: the count that chance gives any pair or rule, each segment by its own model."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from sqlrules.chance import model
from sqlrules.chance.model import Beside, Profiles, Sides, SizeClasses
from sqlrules.compiled import Floats, Ints, Longs
from sqlrules.counting.batch import Batch, IdLists
from sqlrules.counting.by_group import count_by_group
from sqlrules.counting.integer_baskets import Columns, IntegerBaskets
from sqlrules.db.job import interruptibly

# Each size up to this one has its own class. Larger classes are 8% wide, which moves an expected count by under 0.1%.
_EXACT_SIZES = 24
_CLASS_WIDTH = np.log(1.08)
_MOST_CLASSES = 512


class Baseline:
    """The model of chance, fitted to some baskets. `is_needed` is false if the plain baseline will do for all."""

    def __init__(self, baskets: IntegerBaskets, even_for_one_size: bool) -> None:
        baskets.session.report("Fitting chance to the baskets' sizes")
        self._baskets, self._measure = baskets, partial(_sizes, baskets.segment_of, baskets.is_ancestor)
        ids, counts = baskets.sum(_count_items, keys=1)
        self.item_counts: Longs = np.zeros(len(baskets.segment_of), np.int64)  # It is indexed by item id.
        self.item_counts[ids] = counts

        segments, sizes, counts = baskets.sum(partial(_count_sizes, self._measure), keys=2)
        segment_count = baskets.segment_of.max() + 1
        has_one_size = np.bincount(segments, minlength=segment_count) == 1
        self._baskets_of_one_size = np.bincount(segments, counts, segment_count) * (
            has_one_size & (not even_for_one_size)
        )
        self.is_needed = even_for_one_size or not has_one_size[segments].all()
        self._class_keys, classes = np.unique(_class_keys(segments, sizes), return_inverse=True)
        in_class = np.bincount(classes, counts).astype(float)
        mean_sizes = np.bincount(classes, counts * sizes.astype(float)) / in_class
        starts = np.searchsorted(self._class_keys, np.arange(segment_count + 1) * _MOST_CLASSES)
        self._classes = SizeClasses(starts, in_class, mean_sizes, np.empty(len(in_class)), np.empty(len(in_class)))

        # Items of one segment and count have the same odds, so the fit needs only one of each.
        descriptions = np.column_stack([baskets.segment_of, baskets.is_ancestor, self.item_counts])
        self._peers, self._peer_of, alike = np.unique(descriptions, axis=0, return_inverse=True, return_counts=True)
        self._odds = self._peers[:, 2].astype(float)
        interruptibly(baskets.session, partial(self._fit, alike))

    def counts_size(self, segments: Longs | Ints, baskets: Longs) -> NDArray[np.bool_]:
        """Tell, for some segments and their N, whether basket size counts there. If not, use the plain baseline."""
        differ: NDArray[np.bool_] = self._baskets_of_one_size[segments] != baskets
        return differ

    def of_pairs(self, items: Longs | Ints, others: Longs | Ints) -> Floats:
        """Return the expected count of each pair of items. No item of a pair may be an ancestor."""
        peers = len(self._peers)
        none = Profiles(np.zeros(peers, np.int64), np.zeros(peers, np.int64), np.empty(0, np.int64), np.empty(0))
        sides = Sides(self._peers[:, 0].copy(), np.arange(peers + 1), self._odds, np.ones(peers, bool), none)
        one, other = self._peer_of[items], self._peer_of[others]
        return self._expect(sides, np.maximum(one, other), np.minimum(one, other))

    def of_rules(self, antecedents: IdLists, consequents: IdLists) -> Floats:
        """Return each rule's expected count. It is the same in both directions, unless each side has several items."""
        itemsets, places = antecedents.followed_by(consequents).distinct()
        lengths, first_ids = itemsets.lengths(), itemsets.first_ids()
        is_modelled = (lengths == 1) & ~self._baskets.is_ancestor[first_ids]
        sides = Sides(
            self._baskets.segment_of[first_ids],
            itemsets.offsets,
            self._odds[self._peer_of[itemsets.ids]],
            is_modelled,
            self._profiles(itemsets, np.flatnonzero(~is_modelled)),
        )
        # The model places one item best, and so the longer side is the one whose baskets are taken as they are.
        precedence = np.where(is_modelled, self._peer_of[first_ids], len(self._peers) + lengths)
        left, right = np.split(places, 2)
        is_left_first = precedence[left] >= precedence[right]
        return self._expect(sides, np.where(is_left_first, left, right), np.where(is_left_first, right, left))

    def at_rate_of(self, itemsets: IdLists, wholes: IdLists, parts: IdLists) -> Floats:
        """Return each itemset's count times count(whole) / count(part), summed over the size classes.

        Each part must be a subset of both its itemset and its whole.
        """
        distinct, places = itemsets.followed_by(wholes).followed_by(parts).distinct()
        profiles = self._profiles(distinct, np.arange(len(distinct.offsets) - 1))
        triples, expected = np.column_stack(np.split(places, 3)), np.empty(len(places) // 3)
        work = partial(model.expect_within, profiles, triples, np.empty(len(self._class_keys)), expected)
        interruptibly(self._baskets.session, work)
        return expected

    def _fit(self, alike: Longs) -> None:
        classes, (segments, is_ancestor, counts) = self._classes, self._peers.T
        taking_room = np.where(is_ancestor, 0.0, alike)
        for segment in np.flatnonzero(np.diff(classes.starts)).tolist():
            own, sizes = np.flatnonzero((segments == segment) & (counts > 0)), slice(*classes.starts[segment:][:2])
            classes.scales[sizes] = classes.sizes[sizes] / (classes.sizes[sizes] @ classes.baskets[sizes])
            odds = self._odds[own]
            model.fit(classes, segment, odds.copy(), taking_room[own], odds)
            self._odds[own] = odds

    def _profiles(self, itemsets: IdLists, wanted: Longs) -> Profiles:
        """Count the wanted itemsets in each size class. The other itemsets get an empty profile."""
        starts, stops = np.zeros((2, len(itemsets.offsets) - 1), np.int64)
        count = partial(_count_by_class, self._measure, self._class_keys, itemsets.take(wanted))
        owners, classes, counts = self._baskets.sum(count, keys=2) if len(wanted) else np.empty((3, 0), np.int64)
        firsts = np.flatnonzero(np.diff(owners, prepend=-1))
        starts[wanted[owners[firsts]]], stops[wanted[owners[firsts]]] = firsts, np.append(firsts, len(owners))[1:]
        return Profiles(starts, stops, classes.astype(np.int64, copy=False), counts.astype(float))

    def _expect(self, sides: Sides, firsts: Longs, seconds: Longs) -> Floats:
        order, expected = IdLists.of_places(firsts, len(sides.segments)).ids, np.empty(len(firsts))
        beside, seen_at = Beside(*np.zeros((4, len(self._class_keys)))), np.full(len(sides.segments), -1)
        work = partial(model.expect, self._classes, sides, firsts[order], seconds[order], beside, seen_at, expected)
        interruptibly(self._baskets.session, work)
        in_given_order = np.empty_like(expected)
        in_given_order[order] = expected
        return in_given_order


def _sizes(segment_of: Longs, is_ancestor: NDArray[np.bool_], batch: Batch) -> tuple[Longs, Longs]:
    """Return each basket's segment and size. Ancestors do not add to the size."""
    baskets = batch.baskets
    ancestors = baskets.count_members(is_ancestor) if is_ancestor.any() else 0
    return segment_of[baskets.first_ids()], np.maximum(1, baskets.lengths() - ancestors)


def _class_keys(segments: Longs, sizes: Longs) -> Longs:
    beyond_exact = np.ceil(np.log(np.maximum(sizes, _EXACT_SIZES) / _EXACT_SIZES) / _CLASS_WIDTH).astype(np.int64)
    keys: Longs = segments * _MOST_CLASSES + np.minimum(sizes, _EXACT_SIZES) + beyond_exact
    return keys


def _count_items(batch: Batch) -> Iterator[Columns]:
    counts = batch.item_counts()
    yield np.flatnonzero(counts), counts[counts > 0]


def _count_sizes(measure: "partial[tuple[Longs, Longs]]", batch: Batch) -> Iterator[Columns]:
    segments, sizes = measure(batch)
    keys, places = np.unique(segments << 32 | sizes, return_inverse=True)
    yield keys >> 32, keys & 0xFFFFFFFF, np.bincount(places, batch.weights).astype(np.int64)


def _count_by_class(
    measure: "partial[tuple[Longs, Longs]]", class_keys: Longs, itemsets: IdLists, batch: Batch
) -> Iterator[Columns]:
    return count_by_group(batch, np.searchsorted(class_keys, _class_keys(*measure(batch))), itemsets)

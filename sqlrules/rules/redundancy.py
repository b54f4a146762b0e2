"""`non_redundant`: comparing each rule with those that have its consequent and only a part of its antecedent.

Most rules lose to one of the first parts that are tried. A loop can stop there, where a join would try them all.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sqlrules.compiled import Floats, Longs, bit_count, kernel, lowest_bit, signed, step, unsigned
from sqlrules.counting.batch import IdLists
from sqlrules.db import build
from sqlrules.db.arrow import table_of, to_numpy
from sqlrules.db.job import interruptibly
from sqlrules.db.render import Query, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.db.threads import in_parallel
from sqlrules.transactions.items import FrequentItems

_RULES_AT_ONCE = 1 << 15


class ItemsetIndex(NamedTuple):
    """A hash table of the itemsets, by key. A free slot has a count of 0."""

    slots: Longs  # Each slot holds a key and a count.
    rows: NDArray[np.int32]  # Each slot has the index of its itemset in `itemsets`.
    itemsets: IdLists
    item_keys: Longs  # These are indexed by item id.


class RedundancyFilter:
    """The filter of `non_redundant`, which looks up the shorter rules' counts in a hash table of the itemsets."""

    def __init__(self, session: Session, items: FrequentItems, itemsets: Scratch) -> None:
        self._session = session
        keys, counts, ids = session.arrow(build.select("counts", itemsets, [snippet("key, count, ids")])).columns
        (item_keys,) = session.arrow(build.select("keys", items.dictionary, [snippet("unnest(key_by_id)")])).columns
        size = 2 << itemsets.rows.bit_length()
        slots, rows = np.zeros((size, 2), np.int64), np.empty(size, np.int32)
        self._index = ItemsetIndex(slots, rows, IdLists.of(ids), np.append(0, to_numpy(item_keys)))
        interruptibly(session, partial(_fill, self._index, to_numpy(keys), to_numpy(counts)))

    def non_redundant(self, rules: Query) -> Table:
        """Drop the rules for which a part of the antecedent predicts the consequent at least as confidently."""
        session, found = self._session, self._session.arrow(rules)
        columns = dict(zip(found.column_names, map(to_numpy, found.columns), strict=True))
        is_kept = np.empty(len(found), bool)

        def judge(start: int) -> None:
            some = slice(start, start + _RULES_AT_ONCE)
            sides = columns["antecedent_key"][some], columns["consequent_key"][some]
            _judge(self._index, *sides, columns["confidence"][some], is_kept[some])

        for _ in in_parallel(judge, range(0, len(found), _RULES_AT_ONCE), session.resources.threads):
            session.check_cancelled()
        kept = np.flatnonzero(is_kept)
        return session.register("non_redundant", table_of({name: column[kept] for name, column in columns.items()}))


@kernel
def _fill(index: ItemsetIndex, keys: Longs, counts: Longs) -> None:
    for row in range(len(keys)):
        slot = _slot_of(index, keys[row])
        index.slots[slot, 0], index.slots[slot, 1], index.rows[slot] = keys[row], counts[row], row


@kernel
def _judge(
    index: ItemsetIndex, antecedents: Longs, consequents: Longs, confidences: Floats, is_kept: NDArray[np.bool_]
) -> None:
    for rule in range(len(is_kept)):
        is_kept[rule] = not _is_redundant(index, antecedents[rule], consequents[rule], confidences[rule])


@step
def _is_redundant(index: ItemsetIndex, antecedent: int, consequent: int, confidence: float) -> bool:
    row, ids = index.rows[_slot_of(index, antecedent)], index.itemsets.ids
    first, stop = index.itemsets.offsets[row], index.itemsets.offsets[row + 1]
    for place in range(first, stop):
        if _predicts_as_well(index, antecedent ^ index.item_keys[ids[place]], consequent, confidence):
            return True
    # Try the parts that lack two items or more, in the order of a Gray code: each is one item away from the last.
    part, lacks = antecedent, signed(0)
    for number in range(1, 1 << (stop - first)):
        place = lowest_bit(number)
        part, lacks = part ^ index.item_keys[ids[first + place]], lacks ^ 1 << place
        if bit_count(lacks) > 1 and _predicts_as_well(index, part, consequent, confidence):
            return True
    return False


@step
def _predicts_as_well(index: ItemsetIndex, part: int, consequent: int, confidence: float) -> bool:
    """Tell whether the rule from `part` to the consequent reaches a confidence. The empty part never does."""
    part_count, count = index.slots[_slot_of(index, part), 1], index.slots[_slot_of(index, part ^ consequent), 1]
    return bool(part_count > 0 and count / part_count >= confidence)


@step
def _slot_of(index: ItemsetIndex, key: int) -> int:
    """Return the slot that holds a key, or else the free slot where it belongs."""
    mask = len(index.rows) - 1
    slot = key & mask
    while index.slots[unsigned(slot), 1] and index.slots[unsigned(slot), 0] != key:
        slot = (slot + 1) & mask
    return unsigned(slot)

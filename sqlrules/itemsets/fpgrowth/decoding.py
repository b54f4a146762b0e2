"""Decoding found itemsets, which point to one another, into Arrow batches for the itemsets table."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Ints, Longs, Records, kernel
from sqlrules.db.arrow import from_numpy

BATCH_ITEMSETS = 122_880  # This is the size of a row group in DuckDB.


class Decoded(NamedTuple):
    """The columns of a batch of decoded itemsets. Itemset i has the ascending ids[offsets[i]:offsets[i + 1]]."""

    offsets: Ints
    ids: Ints
    segments: Ints
    keys: Longs
    rarest_keys: Longs
    counts: Longs


class Decoder(NamedTuple):
    """Each item's id, key and segment, indexed by rank."""

    ids: Ints
    keys: Longs
    segments: Ints

    def decode(self, found: Records, start: int) -> pa.RecordBatch:
        """Decode one batch of itemsets, from found[start] on.

        The columns are segment_no, key, ids, count and rarest_key. An itemset with a count of 0 gets no ids.
        """
        some = found[start : start + BATCH_ITEMSETS]
        offsets = np.zeros(len(some) + 1, np.int32)
        np.cumsum(some["size"] * (some["count"] > 0), dtype=np.int32, out=offsets[1:])
        rows = Decoded(
            offsets, np.empty(offsets[-1], np.int32), np.empty(len(some), np.int32), *np.empty((3, len(some)), np.int64)
        )
        decode_itemsets(found, start, self, rows)
        return pa.record_batch(
            {
                "segment_no": from_numpy(rows.segments),
                "key": from_numpy(rows.keys),
                "ids": pa.ListArray.from_arrays(from_numpy(offsets), from_numpy(rows.ids)),
                "count": from_numpy(rows.counts),
                "rarest_key": from_numpy(rows.rarest_keys),
            }
        )


@kernel
def decode_itemsets(found: Records, start: int, items: Decoder, rows: Decoded) -> None:
    """Fill `rows` with the itemsets from found[start] on, by following each back to its first item."""
    offsets, ids = rows.offsets, rows.ids
    for row in range(len(rows.keys)):
        itemset, first, stop = start + row, offsets[row], offsets[row + 1]
        rows.counts[row], rows.segments[row] = found[itemset]["count"], items.segments[found[itemset]["item"]]
        if first == stop:
            continue
        key, used, base = np.int64(rows.segments[row]), first, itemset
        while found[base]["back"] and (base == itemset or base < start or not found[base]["count"]):
            base -= found[base]["back"]
        rows.rarest_keys[row] = items.keys[found[base]["item"]]
        # If a result that this one extends is in the batch, copy its ids; few are then left to insert.
        if start <= base < itemset and found[base]["count"]:
            key, rows.rarest_keys[row] = rows.keys[base - start], rows.rarest_keys[base - start]
            for place in range(offsets[base - start], offsets[base - start + 1]):
                ids[used] = ids[place]
                used += 1
        while used < stop:
            item = found[itemset]["item"]
            key ^= items.keys[item]
            place = used
            while place > first and ids[place - 1] > items.ids[item]:
                ids[place] = ids[place - 1]
                place -= 1
            ids[place] = items.ids[item]
            itemset, used = itemset - found[itemset]["back"], used + 1
        rows.keys[row] = key

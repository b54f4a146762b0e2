"""Found itemsets, which point to one another, decoded into Arrow batches for the itemsets table."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from sqlrules.compiled import Ints, Longs, Records, kernel
from sqlrules.db.arrow import from_numpy

BATCH_ITEMSETS = 122_880  # one row group of DuckDB's


def batch_starts(found: Records) -> range:
    return range(0, max(1, len(found)), BATCH_ITEMSETS)


@dataclass(frozen=True)
class Decoder:
    """Each item's id, key and segment, indexed by rank."""

    ids: Ints
    keys: Longs
    segments: Ints

    def decode(self, found: Records, start: int) -> pa.RecordBatch:
        """One batch of (segment_no, key, ids, count), from found[start] on."""
        sizes = found["size"][start : start + BATCH_ITEMSETS]
        offsets = np.zeros(len(sizes) + 1, np.int32)
        np.cumsum(sizes, dtype=np.int32, out=offsets[1:])
        ids, segments = np.empty(offsets[-1], np.int32), np.empty(len(sizes), np.int32)
        keys, counts = np.empty(len(sizes), np.int64), np.empty(len(sizes), np.int64)
        decode_itemsets(found, start, self.ids, self.keys, self.segments, offsets, ids, keys, segments, counts)
        lists = pa.ListArray.from_arrays(from_numpy(offsets), from_numpy(ids))
        columns = [from_numpy(segments), from_numpy(keys), lists, from_numpy(counts)]
        return pa.RecordBatch.from_arrays(columns, names=["segment_no", "key", "ids", "count"])


@kernel
def decode_itemsets(
    found: Records, start: int, id_of: Ints, key_of: Longs, segment_of: Ints,
    offsets: Ints, ids: Ints, keys: Longs, segments: Ints, counts: Longs,
) -> None:  # fmt: skip
    for row in range(len(keys)):
        itemset = start + row
        counts[row], segments[row] = found[itemset]["count"], segment_of[found[itemset]["item"]]
        key, first, stop = np.int64(segments[row]), offsets[row], offsets[row + 1]
        used, base = first, itemset - found[itemset]["back"]
        # If the itemset that this one extends is in the batch, copy its ids; only one is then left to insert.
        if start <= base < itemset:
            key = keys[base - start]
            for place in range(offsets[base - start], offsets[base - start + 1]):
                ids[used] = ids[place]
                used += 1
        while used < stop:
            item = found[itemset]["item"]
            key ^= key_of[item]
            place = used
            while place > first and ids[place - 1] > id_of[item]:
                ids[place] = ids[place - 1]
                place -= 1
            ids[place] = id_of[item]
            itemset, used = itemset - found[itemset]["back"], used + 1
        keys[row] = key

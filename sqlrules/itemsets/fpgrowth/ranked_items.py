"""A search's items as the arrays that the kernels read, which are indexed by rank."""

from dataclasses import dataclass

import numpy as np

from sqlrules.db.arrow import to_numpy
from sqlrules.db.session import Session
from sqlrules.itemsets.fpgrowth.decoding import Decoder
from sqlrules.itemsets.fpgrowth.found import ALL, KEEP, SearchSettings
from sqlrules.itemsets.fpgrowth.shards import Workload, item_loads
from sqlrules.itemsets.search import SQL, Search, spare_length


@dataclass(frozen=True)
class RankedItems:
    """What FP-growth needs to know of the items in order to search, to decode itemsets and to plan shards."""

    settings: SearchSettings
    decoder: Decoder
    workload: Workload


def read_ranked_items(session: Session, search: Search, line_count: int) -> RankedItems:
    columns = session.arrow(SQL.query("ranked_items", items=search.items.table)).columns
    ids, keys, segments, min_counts, counts, supports = (np.insert(to_numpy(column), 0, 0) for column in columns)
    counts *= min(1, line_count / counts.sum())  # Weighted counts add up to more than the number of lines.
    ranks = others = np.empty(0, np.int32)
    if search.items.conflicts:
        pairs = session.arrow(SQL.query("ranked_conflicts", conflicts=search.items.conflicts))
        ranks, others = (to_numpy(column).copy() for column in pairs.columns)
    conflict_starts = np.searchsorted(ranks, np.arange(len(ids) + 1)).astype(np.int64)
    keep, depth = ALL, search.depth
    if search.can_be_direct:  # A direct search skips most subsets, so it may reach any length.
        keep, depth = KEEP.index(search.keep), min(search.max_length or len(ids), len(ids)) + spare_length(search.keep)
    return RankedItems(
        SearchSettings(min_counts, conflict_starts, others, depth, search.max_results, keep),
        Decoder(ids, keys, segments),
        Workload(item_loads(supports, counts, segments), int(counts.sum())),
    )

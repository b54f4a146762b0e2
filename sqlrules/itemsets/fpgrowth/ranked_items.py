"""The frequent items as the arrays that the kernels read."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Session
from sqlrules.itemsets.fpgrowth.growth import Search
from sqlrules.itemsets.fpgrowth.shards import Shard, item_loads, split
from sqlrules.itemsets.fpgrowth.spelling import Alphabet
from sqlrules.itemsets.limits import SHARD_FILL, Limits
from sqlrules.transactions.items import FrequentItems


@dataclass(frozen=True)
class RankedItems:
    constraints: Constraints
    decoder: Decoder
    workload: Workload


def read_vocabulary(session: Session, items: FrequentItems, line_count: int, limits: Limits) -> Vocabulary:
    query = sql("itemsets/fpgrowth/vocabulary", items=items.table)
    ids, keys, segments, min_counts, counts, supports = (_by_rank(to_numpy(c)) for c in session.arrow(query).columns)
    counts *= min(1, line_count / counts.sum())  # with weights, there are fewer lines than that
    ranks = others = np.empty(0, np.int32)
    if items.conflicts:
        pairs = session.arrow(snippet("FROM $conflicts ORDER BY rank ASC", conflicts=items.conflicts))
        ranks, others = (to_numpy(column).copy() for column in pairs.columns)
    conflict_starts = np.searchsorted(ranks, np.arange(len(ids) + 1)).astype(np.int64)
    return RankedItems(
        Constraints(min_counts, conflict_starts, others, limits.length, limits.results),
        Decoder(ids, keys, segments),
        Workload(item_loads(supports, counts, segments), int(counts.sum())),
    )


def _by_rank(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([np.zeros(1, values.dtype), values])

"""The encoded items as the arrays that the kernels read."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Session
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.fpgrowth.growth import Search
from sqlrules.itemsets.fpgrowth.shards import Shard, item_loads, split
from sqlrules.itemsets.fpgrowth.spelling import Alphabet
from sqlrules.itemsets.limits import SHARD_FILL, Limits


@dataclass(frozen=True)
class Vocabulary:
    search: Search
    alphabet: Alphabet
    loads: NDArray[np.float64]
    lines: int  # about how many lines hold these items

    def shards(self, most_nodes: int, at_least: int = 1) -> list[Shard]:
        """Enough shards for each tree to fit, even if no two of its baskets start alike."""
        aim = most_nodes * SHARD_FILL
        for_memory = math.ceil(self.loads.sum() / aim) if self.lines > aim else 1
        return split(Shard(1, len(self.loads) - 1), self.loads, min(len(self.loads), max(at_least, for_memory)))


def read_vocabulary(session: Session, encoded: Encoded, limits: Limits) -> Vocabulary:
    query = sql(
        "itemsets/fpgrowth/vocabulary",
        items=encoded.items,
        count=encoded.plain_count(snippet("count")),
        baskets=encoded.plain_count(snippet("baskets")),
    )
    ids, keys, segments, min_counts, counts, supports = (_by_rank(to_numpy(c)) for c in session.arrow(query).columns)
    counts *= min(1, encoded.census.line_count / counts.sum())  # with weights, there are fewer lines than that
    ranks = others = np.empty(0, np.int32)
    if encoded.conflicts:
        pairs = session.arrow(snippet("FROM $conflicts ORDER BY rank ASC", conflicts=encoded.conflicts))
        ranks, others = (to_numpy(column).copy() for column in pairs.columns)
    search = Search(min_counts, np.searchsorted(ranks, np.arange(len(ids) + 1)).astype(np.int64), others, limits)
    return Vocabulary(search, Alphabet(ids, keys, segments), item_loads(supports, counts, segments), int(counts.sum()))


def _by_rank(values: NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([np.zeros(1, values.dtype), values])

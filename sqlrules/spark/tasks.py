"""These tasks run on the executors: they count items, project the baskets onto the shards, and mine each shard."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from pyspark import Accumulator, AccumulatorParam, Broadcast

from sqlrules.counting.batch import NO_BUYER, Batch
from sqlrules.counting.integer_baskets import BatchCount, as_table
from sqlrules.db.arrow import from_numpy
from sqlrules.itemsets.fpgrowth import parallel
from sqlrules.itemsets.fpgrowth.batches import from_lists
from sqlrules.itemsets.fpgrowth.decoding import Decoder
from sqlrules.itemsets.fpgrowth.found import SearchSettings
from sqlrules.itemsets.fpgrowth.shards import Shard
from sqlrules.itemsets.fpgrowth.tree import Tree
from sqlrules.itemsets.limits import Overflow
from sqlrules.spark.codebook import Codebook, Numbers
from sqlrules.spark.projection import project
from sqlrules.transactions import search_weights

Batches: TypeAlias = Iterator[pa.RecordBatch]
# This maps a shard's key to its number of itemsets and the rank of an item in one of them.
ShardCounts: TypeAlias = dict[int, tuple[int, int]]

COUNTS = "code int, count long"
# Spark moves a packed batch as one value, which is far cheaper than a row for each basket or itemset.
PROJECTED = "key int, packed binary"
MINED = "key int, piece int, itemsets long, rank int, packed binary"
OUTGROWN = -1  # As a number of itemsets, this says that the shard's tree does not fit in memory.


@dataclass(frozen=True)
class ShardPlan:
    """Everything that the executors need for one round of mining, which the driver broadcasts to them."""

    shards: dict[int, Shard]  # The shards are in rank order, under the keys that send each to its own task.
    ranks: Numbers  # This has the rank of each code, or 0 for an item that cannot be frequent.
    required: list[Numbers]  # These are the codes of each list in `SearchWeights.required`.
    settings: SearchSettings
    decoder: Decoder
    room: int
    most_nodes: int


class MergeShardCounts(AccumulatorParam[ShardCounts]):
    """An accumulator that merges counts by shard key, so that a task that runs twice counts only once."""

    def zero(self, value: ShardCounts) -> ShardCounts:
        return {}

    def addInPlace(self, value1: ShardCounts, value2: ShardCounts) -> ShardCounts:
        return value1 | value2


def count_items(
    codebook: Broadcast[Codebook], required: list[Numbers], distinct: bool, fewest_items: int, batches: Batches
) -> Batches:
    """Yield each item's count in the baskets that have a code of each `required` list and `fewest_items` or more."""
    for chunk in codebook.value.read(batches):
        chunk = chunk.distinct() if distinct else chunk
        taken = chunk.holds(required) & (np.bincount(chunk.baskets, minlength=len(chunk.weights)) >= fewest_items)
        counts = np.zeros(chunk.items.max(initial=0) + 1, np.int64)
        np.add.at(counts, chunk.items, (chunk.weights * taken)[chunk.baskets])
        codes = np.flatnonzero(counts).astype(np.int32)
        yield pa.record_batch({"code": from_numpy(codes), "count": from_numpy(counts[codes])})


def run_count(
    codebook: Broadcast[Codebook], shared: Broadcast[tuple[BatchCount, Numbers]], batches: Batches
) -> Batches:
    """Run a `BatchCount` on this partition's baskets, after turning each item's code into its id."""
    count, ids_by_code = shared.value
    for chunk in codebook.value.read(batches):
        places, ids = chunk.baskets.astype(np.int32), ids_by_code[chunk.items].astype(np.int32)
        batch = Batch.of_lines(places, ids, chunk.weights.astype(np.int64), np.full(len(chunk.weights), NO_BUYER))
        for rows in count(batch):
            yield from as_table(rows).to_batches()


def project_baskets(codebook: Broadcast[Codebook], shared: Broadcast[ShardPlan], batches: Batches) -> Batches:
    """Send each basket to the shards of its items. A shard gets only the items up to its own last one."""
    plan = shared.value
    keys = list(plan.shards)
    shard_of = np.full(len(plan.decoder.ids), -1, np.int32)
    for place, shard in enumerate(plan.shards.values()):
        shard_of[shard.first : shard.last + 1] = place
    for chunk in codebook.value.read(batches):
        weights = chunk.weights
        if plan.required:
            weights = search_weights.of_arrays(weights, chunk.holds(plan.required))
        ranked = replace(chunk, items=plan.ranks[chunk.items], weights=weights).distinct()
        for place, baskets in project(ranked, shard_of):
            yield pa.record_batch({"key": pa.array([keys[place]], pa.int32()), "packed": _pack(baskets)})


def mine(shared: Broadcast[ShardPlan], shard_counts: Accumulator[ShardCounts], batches: Batches) -> Batches:
    """Mine each shard of this partition, and yield its itemsets in pieces.

    A shard that cannot be finished yields one piece without itemsets. An error would only make Spark try the task
    again.
    """
    plan = shared.value
    trees = _trees(plan, batches)
    while trees:
        key, tree = trees.popitem()
        if tree is None:
            yield _piece(key, 0, OUTGROWN, 0)
            continue
        try:
            found = parallel.mine_tree(tree, plan.settings, plan.room, 1, lambda _: None)
        except Overflow as overflow:
            shard_counts.add({key: (plan.room + 1, overflow.rank)})
            yield _piece(key, 0, plan.room + 1, overflow.rank)
            continue
        del tree
        most = max(found, key=len)
        rank = int(most[len(most) // 2]["item"]) if len(most) else plan.shards[key].first
        shard_counts.add({key: (sum(map(len, found)), rank)})
        for piece, itemsets in enumerate(parallel.decode(found, plan.decoder, 1, batches=1)):
            yield _piece(key, piece, len(itemsets), rank, itemsets)


def _trees(plan: ShardPlan, batches: Batches) -> dict[int, Tree | None]:
    """Build each shard's FP-tree. A shard gets None instead if its tree outgrows `most_nodes` and it can be split."""
    trees: dict[int, Tree | None] = {}
    for batch in batches:
        for key, packed in zip(batch["key"].to_pylist(), batch["packed"], strict=True):
            shard = plan.shards[key]
            if key not in trees:
                trees[key] = Tree(shard.first, shard.last)
            if tree := trees[key]:
                for baskets in from_lists(unpack(packed).to_batches()):
                    tree.add(*baskets)
                if tree.must_split(plan.most_nodes):
                    trees[key] = None
    return trees


def _piece(key: int, piece: int, itemsets: int, rank: int, decoded: pa.Table | None = None) -> pa.RecordBatch:
    return pa.record_batch(
        {
            "key": pa.array([key], pa.int32()),
            "piece": pa.array([piece], pa.int32()),
            "itemsets": pa.array([itemsets], pa.int64()),
            "rank": pa.array([rank], pa.int32()),
            "packed": pa.nulls(1, pa.binary()) if decoded is None else _pack(decoded),
        }
    )


def _pack(rows: pa.RecordBatch | pa.Table) -> pa.Array:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(
        sink, rows.schema, options=pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    ) as writer:
        writer.write(rows)
    return pa.array([sink.getvalue().to_pybytes()], pa.binary())


def unpack(packed: pa.BinaryScalar) -> pa.Table:
    """Read back the Arrow table that `_pack` compressed into one binary value."""
    return pa.ipc.open_stream(packed.as_buffer()).read_all()

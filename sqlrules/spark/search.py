"""Run FP-growth on the cluster, with a task for each shard, and fetch the itemsets a page at a time."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

import pyarrow as pa
from pyspark.sql import DataFrame, Row, functions

from sqlrules.db.session import Session, log
from sqlrules.itemsets.fpgrowth.engine import store_itemsets
from sqlrules.itemsets.fpgrowth.ranked_items import read_ranked_items
from sqlrules.itemsets.limits import Overflow, nodes_within
from sqlrules.itemsets.search import FrequentItemsets, Search, no_itemsets
from sqlrules.spark import tasks
from sqlrules.spark.transactions import SparkTransactions

# More shards than cores even out what the estimates miss, but each one gets its own copy of a basket's start.
_SHARDS_PER_CORE = 2
_PAGE_ITEMSETS = 1 << 20


class ShardSearch:
    """The search for frequent itemsets in baskets that are kept on a cluster."""

    def __init__(self, session: Session, transactions: SparkTransactions) -> None:
        self.session, self.transactions, self.cluster = session, transactions, transactions.cluster

    def find_itemsets(self, search: Search) -> FrequentItemsets:
        """Mine the shards in parallel. A shard whose tree outgrows a task's memory is halved and mined again."""
        session, transactions, items = self.session, self.transactions, search.items
        if not items.table.rows:
            return FrequentItemsets(no_itemsets(session), "fpgrowth")
        ranks, required = transactions.ranks_by_code(items), transactions.codes_of(items.weights.required)
        ranked = read_ranked_items(session, search, transactions.statistics.line_count)
        most_nodes = nodes_within(self.cluster.task_memory)
        shards = ranked.workload.shards(most_nodes, at_least=_SHARDS_PER_CORE * self.cluster.cores)
        itemsets = None
        while shards:
            log.info("Spark: FP-growth in %d shards.", len(shards))
            keyed = dict(zip(self._keys(len(shards)), shards, strict=True))
            room = search.room - (itemsets.rows if itemsets else 0)
            plan = tasks.ShardPlan(keyed, ranks, required, ranked.settings, ranked.decoder, room, most_nodes)
            with ExitStack() as scope:
                mined = self._mine(plan, scope)
                pieces = self.cluster.run(mined.drop("packed").collect)
                _check_room(_counts_of(pieces), room)
                for page in self._pages(mined, pieces):
                    itemsets = store_itemsets(session, search, itemsets, page)
            outgrown = {piece.key for piece in pieces if piece.itemsets == tasks.OUTGROWN}
            shards = [half for key in keyed if key in outgrown for half in ranked.workload.halves(keyed[key])]
        return FrequentItemsets(itemsets or no_itemsets(session), "fpgrowth")

    def _keys(self, count: int) -> list[int]:
        """Return a key for each shard, chosen so that Spark's hash sends each to a partition of its own.

        The last shard, which is often the hardest, gets the first partition and so starts first.
        """
        partitions = functions.transform(
            functions.sequence(functions.lit(0), functions.lit(30 * count)),
            lambda key: functions.pmod(functions.hash(key), functions.lit(count)),
        )
        (row,) = self.cluster.run(self.cluster.spark.sql("VALUES (0)").select(partitions).collect)
        key_of = {partition: key for key, partition in enumerate(row[0])}
        return [key_of.get(partition, -1 - partition) for partition in reversed(range(count))]

    def _mine(self, plan: tasks.ShardPlan, scope: ExitStack) -> DataFrame:
        cluster, stage = self.cluster, f"Spark: FP-growth in {len(plan.shards):,} shards"
        self.session.report(stage)
        shared = cluster.broadcast(plan, scope)
        nothing: tasks.ShardCounts = {}
        shard_counts = cluster.context.accumulator(nothing, tasks.MergeShardCounts())

        def watch() -> None:
            _check_room(shard_counts.value, plan.room)
            self.session.report(stage, len(shard_counts.value) / len(plan.shards))

        projected = self.transactions.baskets.mapInArrow(
            partial(tasks.project_baskets, self.transactions.codebook, shared), tasks.PROJECTED
        )
        mined = projected.repartition(len(plan.shards), "key").mapInArrow(
            partial(tasks.mine, shared, shard_counts), tasks.MINED
        )
        return cluster.keep(mined, scope, watch)

    def _pages(self, mined: DataFrame, pieces: Sequence[Row]) -> Iterator[pa.Table]:
        """Yield the mined itemsets in pages, because Spark's driver must hold all that one action returns."""
        pages: dict[int, list[int]] = {}
        total = 0
        for piece in pieces:
            if piece.itemsets > 0:
                pages.setdefault(total // _PAGE_ITEMSETS, []).append(piece.key * 2**32 + piece.piece)
                total += piece.itemsets
        name = functions.col("key").cast("long") * 2**32 + functions.col("piece")
        for done, names in enumerate(pages.values()):
            self.session.report("Spark: fetching itemsets", done / len(pages))
            page = self.cluster.fetch(mined.where(name.isin(names)).select("packed"))
            yield pa.concat_tables(map(tasks.unpack, page["packed"]))


def _counts_of(pieces: Sequence[Row]) -> tasks.ShardCounts:
    return {place: (piece.itemsets, piece.rank) for place, piece in enumerate(pieces) if piece.itemsets > 0}


def _check_room(shard_counts: tasks.ShardCounts, room: int) -> None:
    if sum(itemsets for itemsets, _ in shard_counts.values()) > room:
        raise Overflow(max(shard_counts.values())[1])

"""Building FP-trees from DuckDB's baskets: one tree if it fits in memory, and else one for each shard."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TypeVar

import pyarrow as pa

from sqlrules.db import build
from sqlrules.db.render import snippet
from sqlrules.db.session import Session, log
from sqlrules.db.threads import in_parallel
from sqlrules.itemsets.fpgrowth import parallel, reduced
from sqlrules.itemsets.fpgrowth.batches import Baskets, Scattered, from_lines
from sqlrules.itemsets.fpgrowth.ranked_items import RankedItems
from sqlrules.itemsets.fpgrowth.shards import Shard, Workload, split
from sqlrules.itemsets.fpgrowth.spool import Spool
from sqlrules.itemsets.fpgrowth.tree import SortedBaskets, Tree, sorted_baskets
from sqlrules.itemsets.limits import SHARD_FILL, TREE_SHARE, nodes_within
from sqlrules.itemsets.search import SQL
from sqlrules.transactions.local import EncodedBaskets

T = TypeVar("T")

BATCH_LINES = 1 << 17


def trees(session: Session, encoded: EncodedBaskets, ranked: RankedItems) -> Iterator[Tree]:
    """Yield one tree of all items or, if that might not fit in memory, a tree for each shard."""
    most_nodes = nodes_within(session.resources.memory * TREE_SHARE)
    nodes = ranked.workload.lines + min(ranked.workload.lines, encoded.distinct_baskets)
    if nodes <= most_nodes:
        yield _with_lines(session, encoded, partial(_whole_tree, session, ranked.workload, nodes))
        return
    with Spool[SortedBaskets]() as baskets:
        _with_lines(session, encoded, partial(_spool_baskets, session, baskets, len(ranked.workload.loads) - 1))
        yield from _shard_trees(session, baskets, ranked, most_nodes)


def _with_lines(session: Session, encoded: EncodedBaskets, read: Callable[[Iterator[pa.RecordBatch], float], T]) -> T:
    """Call `read` on the baskets' lines, and again on sorted lines if they prove scattered.

    Most sales tables keep a basket's lines together, so the sort is seldom needed.
    """
    columns = snippet("basket, rank, weight" if encoded.weighted else "basket, rank")
    lines = build.select("basket_lines", encoded.lines, [columns])
    session.report("FP-growth: reading the baskets")
    with suppress(Scattered), session.stream(lines, BATCH_LINES) as batches:
        return read(session.until_cancelled(batches), 1.1 * encoded.distinct_baskets + BATCH_LINES)
    with session.stream(SQL.query("sorted_lines", lines=lines), BATCH_LINES) as batches:
        return read(session.until_cancelled(batches), math.inf)


def _whole_tree(
    session: Session, workload: Workload, nodes: int, batches: Iterator[pa.RecordBatch], most_runs: float
) -> Tree:
    tree, seen = Tree(1, len(workload.loads) - 1, nodes), 0
    for more in parallel.fill_tree(tree, from_lines(batches, most_runs), session.resources.threads):
        seen += more
        session.report("FP-growth: building the tree", seen / max(1, seen, workload.lines))
    return tree


def _spool_baskets(
    session: Session, spool: Spool[SortedBaskets], last: int, batches: Iterator[pa.RecordBatch], most_runs: float
) -> None:
    with Spool[Baskets]() as waiting:
        whole = session.until_cancelled(from_lines(batches, most_runs, waiting))
        for baskets in in_parallel(lambda each: sorted_baskets(*each, last), whole, session.resources.threads):
            spool.append(baskets)


def _shard_trees(
    session: Session, baskets: Spool[SortedBaskets], ranked: RankedItems, most_nodes: int
) -> Iterator[Tree]:
    """Yield a tree for each shard, starting with a shard for each thread.

    A shard whose tree outgrows its share of the memory is split, and its parts are tried again.
    """
    threads, loads = session.resources.threads, ranked.workload.loads
    share = max(1, most_nodes // threads)

    def tree_or_parts(shard: Shard) -> Tree | list[Shard]:
        pairs = reduced.count_pairs(session.until_cancelled(baskets), shard, most_buckets=share)
        tree = Tree(shard.first, shard.last, share + BATCH_LINES)
        for begun in reduced.fill_tree(tree, session.until_cancelled(baskets), pairs, ranked.settings.min_counts):
            if tree.must_split(share):
                return split(shard, loads, math.ceil(len(baskets) / begun / SHARD_FILL))
        return tree

    shards = split(Shard(1, len(loads) - 1), loads, threads)
    while shards:
        log.info("FP-growth: %d shards of items from %d on, to stay within memory_limit.", len(shards), shards[0].first)
        session.report(f"FP-growth: building the trees of {len(shards):,} shards")
        outcomes, shards = in_parallel(tree_or_parts, shards, threads), []
        for outcome in outcomes:
            if isinstance(outcome, Tree):
                yield outcome
            else:
                shards += outcome

"""FP-growth on DuckDB's baskets: stream them into a tree, or shard by shard if one tree would not fit."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sqlrules.db import build
from sqlrules.db.job import interruptibly
from sqlrules.db.render import Query, Table, snippet
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.fpgrowth import feed, mining
from sqlrules.itemsets.fpgrowth.ranked_items import read_ranked_items
from sqlrules.itemsets.fpgrowth.shards import Shard, Workload
from sqlrules.itemsets.fpgrowth.tree import Tree
from sqlrules.itemsets.limits import TREE_SHARE, nodes_within
from sqlrules.itemsets.search import SQL, Search, as_candidates, as_itemsets
from sqlrules.transactions.local import EncodedBaskets

BATCH_LINES = 1 << 17
BATCH_BASKETS = 1 << 14


def fpgrowth(session: Session, search: Search, encoded: EncodedBaskets) -> Scratch:
    ranked = read_ranked_items(session, search, encoded.line_count)
    load_kernels(session, ranked.constraints.keep)
    threads, itemsets = session.resources.threads, None
    for tree in _trees(session, encoded, ranked.workload):
        stage = f"FP-growth: mining items {tree.first:,} to {tree.last:,} of {search.items.table.rows:,}"
        room = search.room - (itemsets.rows if itemsets else 0)
        found = mining.mine_tree(tree, ranked.constraints, room, threads, partial(session.report, stage))
        tree.release()
        for batches in mining.decode(found, ranked.decoder, threads):
            itemsets = store_itemsets(session, search, itemsets, batches)
    assert itemsets
    return itemsets


def store_itemsets(session: Session, search: Search, itemsets: Scratch | None, batches: object) -> Scratch:
    decoded = session.register("decoded", batches)
    rows = (as_candidates if search.can_be_direct else as_itemsets)(decoded, search.items)
    itemsets = session.append(itemsets, rows)
    session.drop(decoded)
    return itemsets


def load_kernels(session: Session, keep: int) -> None:
    session.report("Loading FP-growth (the first time, it is compiled, which takes a few seconds)")
    interruptibly(session, partial(mining.warm_up, keep))


def _trees(session: Session, encoded: EncodedBaskets, workload: Workload) -> Iterator[Tree]:
    most_nodes = nodes_within(session.resources.memory * TREE_SHARE)
    if workload.lines + min(workload.lines, encoded.distinct_baskets) <= most_nodes:
        yield _whole_tree(session, encoded, workload)
        return
    session.report("FP-growth: grouping baskets")
    baskets = session.table(encoded.as_lists())
    shards = workload.shards(most_nodes)
    while shards:
        shard = shards.pop()
        log.info("FP-growth: a shard of items %d to %d, to stay within memory_limit.", shard.first, shard.last)
        if tree := _shard_tree(session, baskets, shard, most_nodes):
            yield tree
        else:
            shards += workload.halves(shard)
    session.drop(baskets)


def _whole_tree(session: Session, encoded: EncodedBaskets, workload: Workload) -> Tree:
    """Most sales tables keep a basket's lines together, so DuckDB sorts them only once that proves untrue."""
    columns = snippet("basket, rank, weight" if encoded.weighted else "basket, rank")
    lines = build.select("basket_lines", encoded.lines, [columns])

    def tree_of(query: Query, most_runs: float) -> Tree:
        tree, seen = Tree(1, len(workload.loads) - 1, workload.lines + encoded.distinct_baskets), 0
        with session.stream(query, BATCH_LINES) as batches:
            baskets = feed.from_lines(session.until_cancelled(batches), most_runs)
            for more in mining.fill_tree(tree, baskets, session.resources.threads):
                seen += more
                session.report(session.stage, seen / max(1, seen, workload.lines))
        return tree

    session.report("FP-growth: building the tree")
    with suppress(feed.Scattered):
        return tree_of(lines, 1.1 * encoded.distinct_baskets + BATCH_LINES)
    return tree_of(SQL.query("sorted_lines", lines=lines), math.inf)


def _shard_tree(session: Session, baskets: Table, shard: Shard, most_nodes: int) -> Tree | None:
    """None if the tree outgrows `most_nodes` and the shard can be split."""
    tree = Tree(shard.first, shard.last, most_nodes + 8 * BATCH_LINES)
    session.report(f"FP-growth: building the tree of items {shard.first:,} to {shard.last:,}")
    lists = build.select("basket_lists", baskets, [snippet("ranks, weight")])
    with session.stream(lists, BATCH_BASKETS) as batches:
        for _ in mining.fill_tree(tree, feed.from_lists(session.until_cancelled(batches)), session.resources.threads):
            if tree.must_split(most_nodes):
                return None
    return tree

from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from helpers import baskets_of

from sqlrules.itemsets.fpgrowth.batches import from_lines
from sqlrules.itemsets.fpgrowth.shards import Shard, split
from sqlrules.itemsets.fpgrowth.tree import Tree

TEXTBOOK = baskets_of("AB, BCD, ACDE, ADE, ABC, ABCD, BC, ABC, ABD, BCE")
A, B, D = 1, 2, 4


def textbook_tree(batch_lines):
    lines = [{"basket": key, "rank": " ABCDE".index(item)} for key, items in enumerate(TEXTBOOK) for item in items]
    tree = Tree(1, 5)
    for baskets in from_lines(pa.Table.from_pylist(lines).to_batches(batch_lines), most_runs=100):
        tree.add(*baskets)
    return tree


def nodes(tree):
    """Each node as (its path from the root, its count)."""
    path = ()
    for item, count in zip(tree.items[: tree.size].tolist(), tree.counts[: tree.size].tolist(), strict=True):
        path = (*path, item) if item else ()
        if count:
            yield path, count


def test_the_textbook_tree():
    tree = Tree(1, 5)
    ranks = np.array([" ABCDE".index(item) for basket in TEXTBOOK for item in basket], np.int32)
    tree.add(np.cumsum([0, *map(len, TEXTBOOK)], dtype=np.int32), ranks, np.ones(10, np.int64))
    found = list(nodes(tree))
    assert [node for node in found if len(node[0]) == 1] == [((A,), 7), ((B,), 3)]
    assert ((A, B), 5) in found
    assert len(found) == 14


@pytest.mark.parametrize("batch_lines", [1, 2, 3, 7, 100])
def test_a_basket_may_straddle_batches(batch_lines):
    totals = Counter()
    for path, count in nodes(textbook_tree(batch_lines)):
        totals[path] += count
    prefixes = (basket[:length] for basket in TEXTBOOK for length in range(1, len(basket) + 1))
    assert totals == Counter(tuple(map(" ABCDE".index, prefix)) for prefix in prefixes)


def test_the_header_table_links_each_items_nodes():
    tree = textbook_tree(100)
    linked = tree.link()
    assert tree.items[linked.nodes.links[linked.starts[D] : linked.starts[D + 1]]].tolist() == [D] * 5
    assert linked.totals[1:6].tolist() == [7, 8, 7, 5, 3]


@pytest.mark.parametrize("parts", [2, 3, 50])
def test_shards_cover_the_items_once_even_if_one_item_has_most_of_the_load(parts):
    shards = split(Shard(1, 6), np.array([0, 1, 1, 1, 1, 1, 1000.0]), parts)
    assert (shards[0].first, shards[-1].last, len(shards) > 1) == (1, 6, True)
    assert all(one.first <= one.last == two.first - 1 for one, two in pairwise(shards))

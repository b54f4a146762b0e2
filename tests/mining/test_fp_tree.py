from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
from helpers import baskets_of

from sqlrules.itemsets.fpgrowth import feed
from sqlrules.itemsets.fpgrowth.shards import Shard, split
from sqlrules.itemsets.fpgrowth.tree import Tree

TEXTBOOK = baskets_of("AB, BCD, ACDE, ADE, ABC, ABCD, BC, ABC, ABD, BCE")
A, B, D = 1, 2, 4


def textbook_tree(batch_lines):
    lines = [{"basket": key, "rank": " ABCDE".index(item)} for key, items in enumerate(TEXTBOOK) for item in items]
    tree = Tree(1, 5)
    for baskets in feed.from_lines(pa.Table.from_pylist(lines).to_batches(batch_lines)):
        tree.add(*baskets)
    return tree


def children(tree, parent):
    nodes = enumerate(tree.nodes[: tree.size].tolist())
    return {item: (node, count) for node, (item, above, count) in nodes if above == parent}


@pytest.mark.parametrize("batch_lines", [1, 2, 3, 7, 100])
def test_the_textbook_tree_whatever_baskets_straddle_batches(batch_lines):
    tree = textbook_tree(batch_lines)
    top = children(tree, 0)
    assert {item: count for item, (_, count) in top.items()} == {A: 7, B: 3}
    assert children(tree, top[A][0])[B][1] == 5
    assert tree.size == 15


def test_the_header_table_links_each_items_nodes():
    tree = textbook_tree(100)
    header = tree.finish()
    nodes = tree.nodes[header.links[header.starts[D] : header.starts[D + 1]]]
    assert nodes["item"].tolist() == [D] * 5
    assert header.totals[1:].tolist() == [7, 8, 7, 5, 3]


@pytest.mark.parametrize("parts", [2, 3, 50])
def test_shards_cover_the_items_once_even_if_one_item_has_most_of_the_load(parts):
    shards = split(Shard(1, 6), np.array([0, 1, 1, 1, 1, 1, 1000.0]), parts)
    assert (shards[0].first, shards[-1].last, len(shards) > 1) == (1, 6, True)
    assert all(one.first <= one.last == two.first - 1 for one, two in pairwise(shards))

"""Which baskets hold which of a trie's itemsets, some baskets at a time, and the totals over all of them."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.counting.baskets import NumberedBaskets
from sqlrules.counting.trie import Trie
from sqlrules.db import build
from sqlrules.db.render import Query, SqlFile
from sqlrules.db.session import Scratch, Session

SQL = SqlFile("counting/matching")

# A chunk should make about this many rows. How many a basket makes is learnt from the chunks before it.
CHUNK_ROWS = 2_000_000
_MEMORY_PER_ROW = 500  # Under a low memory_limit, a chunk has at most one row for so many bytes.
_MOST_GROWTH = 50


@dataclass(frozen=True)
class Chunk:
    """Some of the baskets, with the trie's itemsets that each of them holds."""

    baskets: Query  # These are the chunk's rows of NumberedBaskets.baskets.
    lines: Scratch  # Columns: basket_no, id, amount. Each item of a basket stands once.
    hits: Query  # Columns: basket_no, node. A row says that the basket holds the node's itemset.


@dataclass(frozen=True)
class Totals:
    """The sums over all baskets, for each group and each node of the trie."""

    counts: Scratch  # Columns: group_no, node, total (the baskets that hold the node's itemset).
    amounts: Scratch | None  # Columns: group_no, node, id, total (the item's amount in those baskets).


def match(session: Session, numbered: NumberedBaskets, trie: Trie) -> Iterator[Chunk]:
    """Walk the baskets down the trie, and yield at least one chunk. Its tables last until the next is asked for."""
    all_baskets, first, rows_made = numbered.baskets.rows, 0, 0
    chunk_rows = min(CHUNK_ROWS, session.resources.memory // _MEMORY_PER_ROW)
    size = max(1, 10 * chunk_rows // max(1, trie.edges.rows))  # Few baskets hold a tenth of all itemsets.
    while True:
        session.report("Matching baskets", first / max(1, all_baskets))
        last = first + size - 1
        lines = session.table(SQL.query("chunk_lines", lines=numbered.lines, first=first, last=last))
        levels = [session.table(SQL.query("first_hits", lines=lines, edges=trie.edges))]
        while len(levels) < trie.depth and levels[-1].rows:
            deeper = SQL.query("next_hits", hits=levels[-1], lines=lines, edges=trie.edges, depth=len(levels) + 1)
            levels.append(session.table(deeper))
        baskets = SQL.query("chunk_baskets", baskets=numbered.baskets, first=first, last=last)
        yield Chunk(baskets, lines, build.union_all("hits", levels))
        session.drop(lines, *levels)
        first, rows_made = last + 1, rows_made + lines.rows + sum(level.rows for level in levels)
        if first >= all_baskets:
            return
        size = max(1, min(size * _MOST_GROWTH, chunk_rows * first // max(1, rows_made)))


def count(session: Session, numbered: NumberedBaskets, trie: Trie, with_amounts: bool = False) -> Totals:
    """Count the baskets that hold each of the trie's itemsets, and sum their items' amounts if asked to."""
    counts = amounts = None
    for chunk in match(session, numbered, trie):
        weights = SQL.query("hit_weights", hits=chunk.hits, baskets=chunk.baskets)
        counts = add_up(session, counts, weights)
        if with_amounts:
            spent = SQL.query(
                "hit_amounts", hits=chunk.hits, baskets=chunk.baskets, lines=chunk.lines, nodes=trie.nodes
            )
            amounts = add_up(session, amounts, spent)
    assert counts
    return Totals(counts, amounts)


def add_up(session: Session, so_far: Scratch | None, more: Query) -> Scratch:
    """Add rows to the running sums of `total` by all other columns, and drop the table of the earlier sums."""
    rows = build.union_all("so_far_and_more", [so_far, more]) if so_far else more
    totals = session.table(SQL.query("running_totals", rows=rows))
    if so_far:
        session.drop(so_far)
    return totals

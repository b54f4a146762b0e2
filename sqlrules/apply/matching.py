"""The one matching step: which baskets hold which of a trie's itemsets, some baskets at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.apply.encode import Encoded
from sqlrules.apply.trie import Trie
from sqlrules.db.render import Sql, joined, snippet, sql
from sqlrules.db.session import Scratch, Session

# Rows that a chunk should make. How many a basket makes is learnt from the chunks before it.
CHUNK_ROWS = 2_000_000
_MOST_GROWTH = 50


@dataclass(frozen=True)
class Chunk:
    baskets: Sql  # the chunk's rows of Encoded.baskets
    held: Scratch  # basket_no, id, amount: each item of a basket once
    hits: Sql  # basket_no, node: each itemset that a basket holds


def match(session: Session, encoded: Encoded, trie: Trie) -> Iterator[Chunk]:
    """At least one chunk. Its tables last until the next is asked for."""
    baskets, done, made = encoded.baskets.rows, 0, 0
    size = max(1, 10 * CHUNK_ROWS // max(1, trie.edges.rows))  # few baskets hold a tenth of all itemsets
    while True:
        session.report("Matching baskets", done / max(1, baskets))
        within = snippet("basket_no BETWEEN $first AND $last", first=done, last=done + size - 1)
        held = session.table("chunk", sql("apply/chunk", held=encoded.held, within=within))
        levels = [session.table("hits", sql("apply/first_step", held=held, edges=trie.edges))]
        while len(levels) < trie.depth and levels[-1].rows:
            step = sql("apply/next_step", hits=levels[-1], held=held, edges=trie.edges, depth=len(levels) + 1)
            levels.append(session.table("hits", step))
        hits = joined("UNION ALL", (snippet("FROM $level", level=level) for level in levels))
        own = snippet("(FROM $baskets WHERE $within)", baskets=encoded.baskets, within=within)
        yield Chunk(own, held, snippet("($hits)", hits=hits))
        session.drop(held, *levels)
        done, made = done + size, made + held.rows + sum(level.rows for level in levels)
        if done >= baskets:
            return
        size = max(1, min(size * _MOST_GROWTH, CHUNK_ROWS * done // max(1, made)))

"""Counting for dense data: join and prune the candidates, then intersect tid lists, held as bitmaps."""

from collections.abc import Iterator

from sqlrules.db.planning import fan_out, in_chunks
from sqlrules.db.render import Query, Sql, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.apriori.candidates import Candidates
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets

SQL = SqlFile("itemsets/apriori/dense")

_LEAST_BLOCK_BASKETS, _BLOCK_BASKETS = 64, 8192
# A weight takes a bit in several bitmaps, so merging equal baskets pays only if it leaves this many times fewer.
_LEAST_MERGE_GAIN = 8
# Candidates are counted in chunks, so that memory stays bounded and max_results is noticed in time.
_CHUNK_SUBSETS = 8_000_000


class DenseCounter:
    """The counter that intersects bitmaps of baskets to count a level's candidates."""

    method = "dense"
    count_with_giants = None  # The bitmaps hold all baskets, so no giant basket is counted apart.

    def __init__(
        self, session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Scratch, level_1: Scratch
    ) -> None:
        self._session, self._dictionary = session, items.dictionary
        merged = session.table(SQL.query("merged_baskets", baskets=baskets))
        merge = merged.rows * _LEAST_MERGE_GAIN < baskets.rows
        width = _block_width((merged.rows // 2 if merge else baskets.rows) // items.thresholds.rows)
        query = SQL.query(
            "item_bitmaps",
            baskets=merged if merge else baskets,
            items=items.table,
            level_1=level_1,
            shares=SQL.expression("powers_of_two") if merge or encoded.weighted else 1,
            width=width,
            bits=width,
        )
        self._item_bitmaps = self._bitmaps = session.table(query)
        self._bitmaps_level = 1
        session.drop(merged)

    def count(self, levels: list[Scratch], candidates: Candidates) -> Iterator[Query]:
        """Yield a query of counted candidates for each chunk. Its columns are a, b, count and generator."""
        level, size = levels[-1], len(levels)
        self._update_bitmaps(levels)
        fanned_out = fan_out(self._session, level)
        for in_chunk in in_chunks(snippet("key"), candidates.count * size // _CHUNK_SUBSETS + 1):
            joined = SQL.query(
                "joined_candidates", level=level, fanned_out=fanned_out, dictionary=self._dictionary, in_chunk=in_chunk
            )
            pruned = SQL.query("pruned_candidates", joined=joined, level=level, size=size)
            yield SQL.query(
                "counted_on_bitmaps",
                pruned=pruned,
                level=level,
                bitmaps=self._bitmaps,
                item_bitmaps=self._item_bitmaps,
                in_chunk=in_chunk,
            )

    def numbering(self, before: int) -> Sql:
        """Return the expression that numbers the itemsets of a new level."""
        return SQL.expression("number_by_key")

    def close(self) -> None:
        self._session.drop(*{self._item_bitmaps, self._bitmaps})

    def _update_bitmaps(self, levels: list[Scratch]) -> None:
        for level in levels[self._bitmaps_level :]:
            query = SQL.query("level_bitmaps", level=level, bitmaps=self._bitmaps, item_bitmaps=self._item_bitmaps)
            stale, self._bitmaps = self._bitmaps, self._session.table(query)
            if stale is not self._item_bitmaps:
                self._session.drop(stale)
        self._bitmaps_level = len(levels)


def _block_width(baskets: int) -> int:
    """Return how many baskets one bitmap holds. Blocks are even, so a segment's last is not mostly empty."""
    blocks = baskets // _BLOCK_BASKETS + 1
    return max(_LEAST_BLOCK_BASKETS, -(-baskets // blocks))

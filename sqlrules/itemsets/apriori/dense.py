"""Counting for dense data: join and prune the candidates, then intersect bitmaps of baskets."""

from collections.abc import Iterator

from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.apriori.outlook import Outlook
from sqlrules.itemsets.encode import Encoded

_BLOCK_BASKETS = 8192
# Candidates are counted in chunks, so that memory stays bounded and max_results is noticed in time.
_CHUNK_SUBSETS = 8_000_000


class DenseCounter:
    numbering = "xor(a.key, b.last_key)"

    def __init__(self, session: Session, encoded: Encoded, baskets: Table, levels: list[Scratch]) -> None:
        self._session, self._encoded = session, encoded
        query = sql(
            "itemsets/apriori/item_bitmaps",
            baskets=baskets,
            level=levels[0],
            items=encoded.items,
            shares=sql("itemsets/apriori/weight_shares") if encoded.weighted else 1,
            width=block_width(encoded),
        )
        self._item_bitmaps = self._bitmaps = session.table("bitmaps", query)
        self._size = 1

    def count(self, levels: list[Scratch], outlook: Outlook) -> Iterator[Sql]:
        """Queries of (a, b, count, free), which together cover the last level's candidates."""
        session = self._session
        for level in levels[self._size :]:
            query = sql("itemsets/apriori/bitmaps", level=level, parents=self._bitmaps, items=self._item_bitmaps)
            stale, self._bitmaps = self._bitmaps, session.table("bitmaps", query)
            if stale is not self._item_bitmaps:
                session.drop(stale)
        self._size = len(levels)
        chunks = outlook.candidates * self._size // _CHUNK_SUBSETS + 1
        for chunk in range(chunks):
            yield sql(
                "itemsets/apriori/count_candidates",
                candidates=sql(
                    "itemsets/apriori/candidates",
                    level=levels[-1],
                    dictionary=self._encoded.dictionary,
                    size=self._size,
                    in_chunk=snippet("key % $chunks = $chunk", chunks=chunks, chunk=chunk) if chunks > 1 else True,
                ),
                parents=self._bitmaps,
                items=self._item_bitmaps,
            )


def block_width(encoded: Encoded) -> int:
    """Baskets to a bitmap: as even as can be, so that a segment's last block is not mostly empty."""
    baskets = max(1, encoded.census.distinct_baskets // encoded.segments.rows)
    blocks = -(-baskets // _BLOCK_BASKETS)
    return max(64, -(-baskets // blocks))

"""Counting for dense data: join and prune the candidates, then intersect bitmaps of baskets."""

from collections.abc import Iterator

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Sql, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.apriori.outlook import Outlook
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets

_LEAST_BLOCK_BASKETS, _BLOCK_BASKETS = 64, 8192
_TWINS = 8
# Candidates are counted in chunks, so that memory stays bounded and max_results is noticed in time.
_CHUNK_SUBSETS = 8_000_000


class DenseCounter:
    numbering = "xor(a.key, b.last_key)"

    def __init__(
        self, session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Scratch, levels: list[Scratch]
    ) -> None:
        self._session, self._items = session, items
        merged = session.table("merged_baskets", sql("itemsets/apriori/merged_baskets", baskets=baskets))
        # A weight takes a bit in several bitmaps, so merging pays only where most baskets have twins.
        merge = merged.rows * _TWINS < baskets.rows
        query = sql(
            "itemsets/apriori/item_bitmaps",
            baskets=merged if merge else baskets,
            level=levels[0],
            items=items.table,
            shares=sql("itemsets/apriori/weight_shares") if merge or encoded.weighted else 1,
            width=_block_width((merged.rows // 2 if merge else baskets.rows) // items.thresholds.rows),
        )
        self._item_bitmaps = self._bitmaps = session.table("bitmaps", query)
        self._size = 1
        session.drop(merged)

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
            in_chunk = snippet("key % $chunks = $chunk" if chunks > 1 else "true", chunks=chunks, chunk=chunk)
            candidates = sql(
                "itemsets/apriori/candidates",
                level=levels[-1],
                parents=fan_out(session, levels[-1]),
                dictionary=self._items.dictionary,
                size=self._size,
                in_chunk=in_chunk,
            )
            yield sql(
                "itemsets/apriori/count_candidates",
                candidates=candidates,
                level=levels[-1],
                in_chunk=in_chunk,
                parents=self._bitmaps,
                items=self._item_bitmaps,
            )


def _block_width(baskets: int) -> int:
    """Baskets to a bitmap: as even as can be, so that a segment's last block is not mostly empty."""
    blocks = baskets // _BLOCK_BASKETS + 1
    return max(_LEAST_BLOCK_BASKETS, -(-baskets // blocks))

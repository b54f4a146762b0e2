"""Counting for sparse data: pair up the siblings that each basket holds, so that only pairs which occur cost."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.db.planning import fan_out
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.apriori.outlook import Outlook
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets
from sqlrules.transactions.statistics import total

# Distinct pairs are counted in chunks, so that memory stays bounded and max_results is noticed in time.
_CHUNK_PAIRS = 10_000_000
_GIANT_ITEMS = 500
_MOST_GIANTS = 62  # each is a bit of a BIGINT


@dataclass(frozen=True)
class Giants:
    """A few very long baskets, whose pairs would outnumber those of all the others.

    Together they weigh less than their segment's `min_count`, so every frequent itemset also occurs elsewhere.
    They are left out of the pairing, and each itemset carries a bit for each giant that holds it.
    """

    table: Scratch  # basket, bit, ranks, weight
    weight: int  # of each one


def find_giants(session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Table) -> Giants | None:
    if min(items.table.rows, encoded.sizes[0].lines) < _GIANT_ITEMS:
        return None
    query = sql("itemsets/apriori/giants", baskets=baskets, items=items.table, long=_GIANT_ITEMS, most=_MOST_GIANTS)
    table = session.table("giants", query)
    return Giants(table, session.value(snippet("SELECT min(weight) FROM $t", t=table))) if table.rows else None


class SparseCounter:
    numbering = "CAST($before + row_number() OVER (ORDER BY a.no ASC, b.no ASC) AS INTEGER)"

    def __init__(
        self, session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Scratch, giants: Giants | None
    ) -> None:
        self._session, self._weighted, self._giants = session, encoded.weighted, giants
        others = snippet("ANTI JOIN $giants USING (basket)", giants=giants.table) if giants else snippet("")
        holdings = snippet(
            "(SELECT ranks AS held, weight FROM $all $others)", all=fan_out(session, baskets), others=others
        )
        self._held = sql("itemsets/apriori/held", holdings=holdings)
        self._stored: Scratch | None = None

    def count(self, levels: list[Scratch], outlook: Outlook) -> Iterator[Sql]:
        """Queries of (a, b, count, free), which together cover the pairs of the last level that may be frequent."""
        session, level = self._session, levels[-1]
        if len(levels) > 1:
            narrowed = session.table("holdings", sql("itemsets/apriori/narrow", held=self._held, level=level))
            self.close()
            self._held, self._stored = sql("itemsets/apriori/held", holdings=fan_out(session, narrowed)), narrowed
        chunks = outlook.candidates // _CHUNK_PAIRS + 1
        if chunks > 1:
            pairs = session.value(snippet("SELECT coalesce(sum(len(earlier)), 0) FROM ($held)", held=self._held))
            chunks = min(chunks, pairs // _CHUNK_PAIRS + 1)
        for chunk in range(chunks):
            yield sql(
                "itemsets/apriori/count_pairs",
                held=self._held,
                in_chunk=snippet("a % $chunks = $chunk" if chunks > 1 else "true", chunks=chunks, chunk=chunk),
                level=level,
                total=total(self._weighted or len(levels) > 1),
                giants_weight=self._giants.weight * self._giants.table.rows if self._giants else 0,
            )

    def close(self) -> None:
        if self._stored:
            self._session.drop(self._stored)
            self._stored = None

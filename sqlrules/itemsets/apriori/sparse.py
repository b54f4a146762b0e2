"""Counting for sparse data: join inside each basket, so that only candidates which occur cost anything."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlrules.db.planning import fan_out, in_chunks
from sqlrules.db.render import Query, Sql, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.itemsets.apriori.candidates import Candidates
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets
from sqlrules.transactions.statistics import total

SQL = SqlFile("itemsets/apriori/sparse")

# Candidates are counted in chunks, so that memory stays bounded and max_results is noticed in time.
_CHUNK_PAIRS = 10_000_000
_GIANT_ITEMS = 500
_MOST_GIANTS = 62  # Each giant takes one bit of a BIGINT.


@dataclass(frozen=True)
class _Giants:
    """A few very long baskets, whose pairs would outnumber those of all the others.

    Together they weigh less than their segment's `min_count`, so every frequent itemset also occurs elsewhere.
    They are left out of the join, and each itemset carries a bit for each giant that holds it.
    """

    table: Scratch  # Columns: basket, bit, ranks, weight.
    weight: int  # Every giant has this same weight.


class SparseCounter:
    """The counter that joins the itemsets inside each basket to count a level's candidates."""

    method = "sparse"

    def __init__(self, session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Scratch) -> None:
        self._session, self._weighted = session, encoded.weighted
        self._giants = giants = _find_giants(session, items, encoded, baskets)
        self.giant_bits = SQL.expression("giant_bits", giants=giants.table) if giants else 0
        self.count_with_giants = SQL.expression("count_with_giants", weight=giants.weight) if giants else None
        ordinary = fan_out(session, baskets)
        if giants:
            ordinary = SQL.query("without_giants", baskets=ordinary, giants=giants.table)
        self._joined = SQL.query("joined_in_baskets", members=SQL.query("first_members", baskets=ordinary))
        self._members: Scratch | None = None

    def count(self, levels: list[Scratch], candidates: Candidates) -> Iterator[Query]:
        """Yield a query of the candidates that may be frequent for each chunk, as a, b, count and generator."""
        if len(levels) > 1:
            self._prune_and_join(levels[-1])
        for in_chunk in in_chunks(snippet("a"), self._chunks(candidates)):
            yield SQL.query(
                "counted_in_baskets",
                joined=self._joined,
                level=levels[-1],
                in_chunk=in_chunk,
                total=total(self._weighted or len(levels) > 1),
                giants_weight=self._giants.weight * self._giants.table.rows if self._giants else 0,
            )

    def numbering(self, before: int) -> Sql:
        """Return the expression that numbers a chunk's itemsets, after the `before` of earlier chunks."""
        return SQL.expression("number_in_order", before=before)

    def close(self) -> None:
        if self._members:
            self._session.drop(self._members)

    def _prune_and_join(self, level: Scratch) -> None:
        members = self._session.table(SQL.query("pruned_members", joined=self._joined, level=level))
        self.close()
        self._members = members
        self._joined = SQL.query("joined_in_baskets", members=fan_out(self._session, members))

    def _chunks(self, candidates: Candidates) -> int:
        if candidates.count < _CHUNK_PAIRS:
            return 1
        occurrences: int = self._session.value(SQL.query("occurrences", joined=self._joined))
        return min(candidates.count, occurrences) // _CHUNK_PAIRS + 1


def _find_giants(session: Session, items: FrequentItems, encoded: EncodedBaskets, baskets: Scratch) -> _Giants | None:
    if min(items.table.rows, encoded.sizes[0].lines) < _GIANT_ITEMS:
        return None
    table = session.table(SQL.query("giants", baskets=baskets, items=items.table, long=_GIANT_ITEMS, most=_MOST_GIANTS))
    return _Giants(table, session.value(SQL.query("giant_weight", giants=table))) if table.rows else None

"""The level-by-level search, one step at a time, so that the planner can look in between."""

from sqlrules.db.render import Sql, joined, snippet, sql
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.dense import DenseCounter
from sqlrules.itemsets.apriori.outlook import Outlook, look_ahead, refuse_sure_explosion
from sqlrules.itemsets.apriori.sparse import SparseCounter, find_giants
from sqlrules.itemsets.limits import Limits, Overflow
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets
from sqlrules.transactions.statistics import total


class Apriori:
    """Holds the finished levels. While there is an `outlook`, `advance` adds the next one."""

    def __init__(self, session: Session, items: FrequentItems, encoded: EncodedBaskets, limits: Limits) -> None:
        self._session, self._items, self._encoded, self._limits = session, items, encoded, limits
        session.report("Apriori: grouping baskets")
        self._baskets = session.table(encoded.as_lists())
        self._giants = giants = find_giants(session, items, encoded, self._baskets)
        self._sparse = SparseCounter(session, items, encoded, self._baskets, giants)
        self._dense: DenseCounter | None = None
        self._levels: list[Scratch] = []
        self.outlook: Outlook | None = None
        first = sql(
            "itemsets/apriori/first_level",
            baskets=self._baskets,
            items=items.table,
            total=total(encoded.weighted),
            giants=sql("itemsets/apriori/giant_bits", giants=giants.table) if giants else 0,
        )
        self._add(session.table("level_1", first), tried=items.table.rows)

    def advance(self) -> None:
        assert self.outlook
        outlook, session = self.outlook, self._session
        session.report(f"Apriori: itemsets of {outlook.size}")
        sparse_cost, dense_cost = self._costs(outlook)
        # Baskets are no longer narrowed once bitmaps have taken over, so there is no way back.
        if not self._dense and dense_cost < sparse_cost:
            self._sparse.close()
            self._dense = DenseCounter(session, self._items, self._encoded, self._baskets, self._levels)
        log.debug(
            "-- Level %d: %d candidates, %s", outlook.size, outlook.candidates, "dense" if self._dense else "sparse"
        )
        level: Scratch | None = None
        for counted in (self._dense or self._sparse).count(self._levels, outlook):
            level = session.append(
                level, f"level_{outlook.size}", self._next_level(counted, level.rows if level else 0)
            )
            self._check_room(level)
        assert level
        self._add(level, tried=outlook.candidates)

    def seconds_ahead(self) -> float:
        assert self.outlook
        sparse_cost, dense_cost = self._costs(self.outlook)
        next_level = dense_cost if self._dense else min(sparse_cost, dense_cost)
        return costs.remaining_levels(next_level, self.outlook, self._limits)

    def finish(self) -> Scratch:
        levels = joined("UNION ALL", (snippet("SELECT segment_no, key, ids, count FROM $t", t=t) for t in self._levels))
        query = sql("itemsets/apriori/itemsets", levels=levels, count=self._items.weights.count_in(snippet("count")))
        itemsets = self._session.table("itemsets", query)
        self.abandon()
        return itemsets

    def abandon(self) -> None:
        self._sparse.close()
        self._session.drop(self._baskets, *self._levels)

    def _costs(self, outlook: Outlook) -> tuple[float, float]:
        encoded = self._encoded
        baskets = encoded.distinct_baskets // self._items.thresholds.rows * (2 if self._encoded.weighted else 1)
        start = 0 if self._dense else costs.dense_start(encoded.line_count, self._found, baskets)
        return costs.sparse_level(outlook.pairs, outlook.candidates), start + costs.dense_level(outlook, baskets)

    def _next_level(self, counted: Sql, before: int) -> Sql:
        conflicts, count = self._items.conflicts, snippet("counted.count")
        if self._giants and not self._dense:
            count = snippet("counted.count + bit_count(a.giants & b.giants) * $each::BIGINT", each=self._giants.weight)
        return sql(
            "itemsets/apriori/next_level",
            counted=counted,
            level=self._levels[-1],
            no=snippet((self._dense or self._sparse).numbering, before=before),
            count=count,
            allowed=sql("itemsets/apriori/no_conflict", conflicts=conflicts) if conflicts else True,
        )

    def _add(self, level: Scratch, tried: int) -> None:
        self._check_room(level)
        self._levels.append(level)
        size = len(self._levels)
        more = level.rows > size and size < self._limits.length
        self.outlook = look_ahead(self._session, self._items, self._encoded, level, size, tried) if more else None
        if self.outlook and not self._items.conflicts:
            refuse_sure_explosion(self._session, level, self.outlook, self._limits, self._found)

    def _check_room(self, level: Scratch) -> None:
        if self._found + level.rows > self._limits.results:
            raise Overflow(self._session.value(sql("itemsets/apriori/fullest_segment", level=level)))

    @property
    def _found(self) -> int:
        return sum(level.rows for level in self._levels)

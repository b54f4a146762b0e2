"""Apriori's search, run one level at a time so that the planner can change engines between levels."""

from sqlrules.db import build
from sqlrules.db.render import Query, snippet
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.candidates import SQL, Candidates, next_candidates, refuse_sure_overflow
from sqlrules.itemsets.apriori.dense import DenseCounter
from sqlrules.itemsets.apriori.sparse import SparseCounter
from sqlrules.itemsets.limits import Overflow
from sqlrules.itemsets.search import Search, as_itemsets
from sqlrules.transactions.local import EncodedBaskets
from sqlrules.transactions.statistics import total


class Apriori:
    """An Apriori search in progress, with its finished levels and the next level's candidates, if there are any."""

    def __init__(self, session: Session, search: Search, encoded: EncodedBaskets) -> None:
        self._session, self._search, self._encoded = session, search, encoded
        session.report("Apriori: grouping baskets")
        self._baskets = baskets = session.table(encoded.as_lists())
        sparse = SparseCounter(session, search.items, encoded, baskets)
        self._counter: SparseCounter | DenseCounter = sparse
        self._levels: list[Scratch] = []
        self.candidates: Candidates | None = None

        items, weight = search.items.table, total(encoded.weighted)
        first = session.table(
            SQL.query("level_1", baskets=baskets, items=items, total=weight, giants=sparse.giant_bits)
        )
        self._check_room(first)
        self._add(first, tried=items.rows)

    def finish(self) -> Scratch:
        """Count the remaining levels, and return a table of the itemsets of all levels."""
        while self.candidates:
            self.count_level(self.candidates)
        itemsets = self._session.table(as_itemsets(build.union_all("levels", self._levels), self._search.items))
        self.close()
        return itemsets

    def count_level(self, candidates: Candidates) -> None:
        self._session.report(f"Apriori: itemsets of {candidates.size}")
        self._choose_counter(candidates)
        log.debug("-- Level %d: %d candidates, %s", candidates.size, candidates.count, self._counter.method)
        level: Scratch | None = None
        for counted in self._counter.count(self._levels, candidates):
            frequent = self._keep_frequent(counted, before=level.rows if level else 0)
            level = self._session.append(level, frequent.named(f"level_{candidates.size}"))
            self._check_room(level)
        assert level
        self._add(level, tried=candidates.count)

    def seconds_ahead(self, candidates: Candidates) -> float:
        """Estimate the seconds that the remaining levels will take."""
        return costs.remaining_levels(min(self._seconds_by_method(candidates).values()), candidates, self._search.depth)

    def close(self) -> None:
        self._counter.close()
        self._session.drop(self._baskets, *self._levels)

    def _choose_counter(self, candidates: Candidates) -> None:
        seconds = self._seconds_by_method(candidates)
        if seconds["dense"] < seconds[self._counter.method]:
            self._counter.close()
            self._counter = DenseCounter(
                self._session, self._search.items, self._encoded, self._baskets, self._levels[0]
            )

    def _seconds_by_method(self, candidates: Candidates) -> dict[str, float]:
        encoded, segments = self._encoded, self._search.items.thresholds.rows
        bits = encoded.distinct_baskets // segments * (2 if encoded.weighted else 1)
        dense = costs.dense_level(candidates, bits)
        if self._counter.method == "dense":  # The baskets are no longer pruned, so there is no way back.
            return {"dense": dense}
        return {
            "sparse": costs.sparse_level(candidates.occurrences, candidates.count),
            "dense": dense + costs.dense_start(encoded.line_count, self._found, bits),
        }

    def _keep_frequent(self, counted: Query, before: int) -> Query:
        conflicts = self._search.items.conflicts
        return SQL.query(
            "next_level",
            counted=counted,
            level=self._levels[-1],
            number=self._counter.numbering(before),
            count=self._counter.count_with_giants or snippet("counted.count"),
            allowed=SQL.expression("no_conflict", conflicts=conflicts) if conflicts else True,
        )

    def _add(self, level: Scratch, tried: int) -> None:
        self._levels.append(level)
        self.candidates = next_candidates(self._session, self._search, self._encoded, self._levels, tried)
        if self.candidates:
            refuse_sure_overflow(self._session, self._search, self._levels, self.candidates)

    def _check_room(self, level: Scratch) -> None:
        if self._found + level.rows > self._search.max_results:
            raise Overflow(self._session.value(SQL.query("fullest_segment", level=level)))

    @property
    def _found(self) -> int:
        return sum(level.rows for level in self._levels)

"""Choosing the engine. `auto` starts in SQL, and asks before each step whether FP-growth would end sooner."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sqlrules.db.render import sql
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.levels import Apriori
from sqlrules.itemsets.limits import SHARD_FILL, TREE_SHARE, Limits, nodes_within
from sqlrules.transactions.items import FrequentItems
from sqlrules.transactions.local import EncodedBaskets, LocalTransactions

_KERNELS = "sqlrules.itemsets.fpgrowth.engine"

# Seconds, measured as in docs/performance.md. Only their ratios to `apriori.costs` matter.
_NUMBA_START = 0.45
_SIZEABLE_GAIN = 0.04
_FPGROWTH_FIXED = 0.03
_FPGROWTH_PER_LINE = 20e-9
_FPGROWTH_PER_PAIR = 1e-9
_PER_LINE_AND_SHARD = 6e-9


@dataclass(frozen=True)
class FrequentItemsets:
    table: Scratch  # segment_no, key, ids (ascending), count
    engine: str


# A search of some transactions, which may raise Overflow: `find_itemsets` here, or the one in spark/.
FindItemsets: TypeAlias = Callable[[FrequentItems, Limits], FrequentItemsets]


def find_itemsets(
    session: Session, transactions: LocalTransactions, engine: str, items: FrequentItems, limits: Limits
) -> FrequentItemsets:
    if not items.table.rows:
        return FrequentItemsets(
            session.table("itemsets", sql("itemsets/none")), "apriori" if engine == "auto" else engine
        )
    encoded = transactions.encode(items)
    fallback = _Fallback(session, items, encoded, limits) if engine == "auto" else None
    if engine != "fpgrowth" and (itemsets := _apriori(session, items, encoded, limits, fallback)):
        return FrequentItemsets(itemsets, "apriori")
    session.report("Loading FP-growth")
    from sqlrules.itemsets.fpgrowth.engine import fpgrowth  # Numba takes longer to load than a small job

    return FrequentItemsets(fpgrowth(session, items, encoded, limits), "fpgrowth")


def _apriori(
    session: Session, items: FrequentItems, encoded: EncodedBaskets, limits: Limits, fallback: "_Fallback | None"
) -> Scratch | None:
    if fallback and fallback.is_sooner(fallback.first_levels, fallback.about):
        return None
    apriori = Apriori(session, items, encoded, limits)
    while outlook := apriori.outlook:
        about = f"level {outlook.size} has {outlook.candidates:,} candidates"
        if fallback and fallback.is_sooner(apriori.seconds_ahead(), about):
            apriori.abandon()
            return None
        apriori.advance()
    if fallback:
        log.info("Engine: apriori, as no step would have been faster in FP-growth.")
    return apriori.finish()


class _Fallback:
    """What FP-growth would cost for one job."""

    # A process that comes back with a second sizeable job is likely to have more, and then Numba pays for itself.
    _has_had_sizeable_job = False

    def __init__(self, session: Session, items: FrequentItems, encoded: EncodedBaskets, limits: Limits) -> None:
        lines, pairs = _frequent_lines_and_pairs(session, items, encoded)
        self.about = f"{lines:,.0f} lines hold about {pairs:,.0f} pairs"
        self.first_levels = costs.first_levels(lines, pairs, items.table.rows, encoded.distinct_baskets, limits)
        self._seconds = _FPGROWTH_FIXED + lines * _FPGROWTH_PER_LINE + pairs * _FPGROWTH_PER_PAIR
        most_nodes = max(1, nodes_within(session.resources.memory * TREE_SHARE))
        if lines > most_nodes:
            shards = min(items.table.rows, (lines + pairs) / (most_nodes * SHARD_FILL))
            self._seconds += costs.grouping(lines) + shards * lines * _PER_LINE_AND_SHARD
        self._must_start = _KERNELS not in sys.modules
        self._is_repeat = _Fallback._has_had_sizeable_job

    def is_sooner(self, in_sql: float, reason: str) -> bool:
        sizeable = in_sql > self._seconds + _SIZEABLE_GAIN
        _Fallback._has_had_sizeable_job |= sizeable
        there = self._seconds + _NUMBA_START * (self._must_start and not (sizeable and self._is_repeat))
        if in_sql > there:
            log.info("Engine: fpgrowth, as %s: about %.2f s ahead in SQL, %.2f s in all there.", reason, in_sql, there)
        return in_sql > there


def _frequent_lines_and_pairs(session: Session, items: FrequentItems, encoded: EncodedBaskets) -> tuple[float, float]:
    """Estimates, on the assumption that frequent items are spread evenly over the lines."""
    frequent = session.value(sql("itemsets/frequent_lines", items=items.table))
    share = min(1, frequent / max(1, sum(size.lines * size.weight for size in encoded.sizes)))
    widest = items.table.rows
    pairs = sum(size.baskets * min(size.lines * share, widest) ** 2 / 2 for size in encoded.sizes)
    return share * encoded.line_count, pairs

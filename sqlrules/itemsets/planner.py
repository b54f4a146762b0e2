"""Choosing the engine. `auto` starts in SQL, and asks before each step whether FP-growth would end sooner."""

import sys
from dataclasses import dataclass

from sqlrules.db.render import snippet, sql
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.levels import Apriori
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.limits import Limits

_KERNELS = "sqlrules.itemsets.fpgrowth.engine"

# Seconds, measured as in docs/performance.md. Only their ratios to `apriori.costs` matter.
_NUMBA_START = 0.45
_FPGROWTH_FIXED = 0.015
_FPGROWTH_PER_LINE = 20e-9
_FPGROWTH_PER_PAIR = 1e-9


@dataclass(frozen=True)
class Found:
    itemsets: Scratch  # segment_no, key, ids (ascending), count
    engine: str


def find_itemsets(session: Session, encoded: Encoded, limits: Limits, engine: str) -> Found:
    remote = encoded.census.remote
    engine = "fpgrowth" if remote else engine
    if not encoded.items.rows:
        return Found(session.table("itemsets", sql("itemsets/none")), "apriori" if engine == "auto" else engine)
    if remote:
        return Found(remote.fpgrowth(encoded, limits), engine)
    if engine != "fpgrowth" and (itemsets := _apriori(session, encoded, limits, may_leave=engine == "auto")):
        return Found(itemsets, "apriori")
    session.report("Loading FP-growth")
    from sqlrules.itemsets.fpgrowth.engine import fpgrowth  # Numba takes longer to load than a small job

    return Found(fpgrowth(session, encoded, limits), "fpgrowth")


def _apriori(session: Session, encoded: Encoded, limits: Limits, may_leave: bool) -> Scratch | None:
    if not may_leave:
        apriori = Apriori(session, encoded, limits)
        while apriori.outlook:
            apriori.advance()
        return apriori.finish()

    lines, pairs = _frequent_lines_and_pairs(session, encoded)
    fallback = _FPGROWTH_FIXED + lines * _FPGROWTH_PER_LINE + pairs * _FPGROWTH_PER_PAIR
    fallback += 0 if _KERNELS in sys.modules else _NUMBA_START
    first_steps = costs.first_levels(lines, pairs, encoded.items.rows, encoded.census.distinct_baskets, limits)
    if _should_leave(first_steps, fallback, f"{lines:,.0f} lines hold about {pairs:,.0f} pairs"):
        return None
    apriori = Apriori(session, encoded, limits)
    while outlook := apriori.outlook:
        reason = f"level {outlook.size} has {outlook.candidates:,} candidates"
        if _should_leave(apriori.seconds_ahead(), fallback, reason):
            apriori.abandon()
            return None
        apriori.advance()
    log.info("Engine: apriori, as no step would have been faster in FP-growth.")
    return apriori.finish()


def _should_leave(in_sql: float, fallback: float, reason: str) -> bool:
    if in_sql > fallback:
        log.info("Engine: fpgrowth, as %s: about %.2f s ahead in SQL, %.2f s in all there.", reason, in_sql, fallback)
    return in_sql > fallback


def _frequent_lines_and_pairs(session: Session, encoded: Encoded) -> tuple[float, float]:
    """Estimates, on the assumption that frequent items are spread evenly over the lines."""
    census = encoded.census
    frequent = session.value(
        sql("itemsets/frequent_lines", items=encoded.items, count=encoded.plain_count(snippet("count")))
    )
    share = min(1, frequent / max(1, sum(size.lines * size.weight for size in census.sizes)))
    widest = encoded.items.rows
    pairs = sum(size.baskets * min(size.lines * share, widest) ** 2 / 2 for size in census.sizes)
    return share * census.line_count, pairs

"""Choosing the engine. `auto` starts in SQL, and asks before each step whether FP-growth would end sooner."""

import sys

from sqlrules.db import build
from sqlrules.db.render import snippet
from sqlrules.db.session import Scratch, Session, log
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.levels import Apriori
from sqlrules.itemsets.limits import Overflow, subsets_up_to
from sqlrules.itemsets.search import SQL, FrequentItemsets, Search, no_itemsets
from sqlrules.transactions.local import EncodedBaskets, LocalTransactions

# These costs are seconds, measured as in benchmarks/README.md. Only their ratios to `apriori.costs` matter.
_FPGROWTH_IMPORTS = 0.05
_FPGROWTH_FIXED = 0.03
_FPGROWTH_PER_LINE = 20e-9
_FPGROWTH_PER_PAIR = 1e-9

_LONG_BASKET = 1_000  # The pairs of a basket with fewer lines are soon counted.


def find_itemsets(session: Session, transactions: LocalTransactions, search: Search) -> FrequentItemsets:
    """Run a search on local transactions, with the engine that it names or else the one that looks faster."""
    engine = search.engine
    if not search.items.table.rows:
        return FrequentItemsets(no_itemsets(session), "apriori" if engine == "auto" else engine)
    encoded = transactions.encode(search.items)
    if search.consequents:
        from sqlrules.itemsets.fpgrowth.by_consequent import itemsets_for

        return FrequentItemsets(itemsets_for(session, search, search.consequents, encoded), "fpgrowth")
    if engine == "apriori" or not search.can_be_direct:
        _refuse_long_baskets(session, search, encoded)
    if engine == "apriori":
        return FrequentItemsets(Apriori(session, search, encoded).finish(), "apriori")
    try:
        if engine == "auto" and (itemsets := _apriori_while_faster(session, search, encoded)):
            return FrequentItemsets(itemsets, "apriori")
    except Overflow:
        if not search.can_be_direct:
            raise
        log.info("Engine: fpgrowth, as it can find the %s among too many frequent itemsets.", search.keep)
    session.report("Loading FP-growth")
    from sqlrules.itemsets.fpgrowth.engine import fpgrowth  # A small job needs neither NumPy nor Arrow.

    return FrequentItemsets(fpgrowth(session, search, encoded), "fpgrowth")


def _refuse_long_baskets(session: Session, search: Search, encoded: EncodedBaskets) -> None:
    """Stop now if a few long baskets alone make an itemset frequent that has more subsets than `max_results`."""
    items = search.items
    long_baskets = sum(size.weight for size in encoded.sizes if size.lines >= _LONG_BASKET)
    if items.conflicts or items.table.rows < _LONG_BASKET or not long_baskets:
        return
    if long_baskets < session.value(build.select("least", items.thresholds, [snippet("min(min_count)")])):
        return
    shared = SQL.query("shared_by_longest", lines=encoded.lines, items=items.table, long=_LONG_BASKET)
    for size, rank in session.run(shared):
        if subsets_up_to(size, search.depth) > search.max_results:
            raise Overflow(rank)


def _apriori_while_faster(session: Session, search: Search, encoded: EncodedBaskets) -> Scratch | None:
    """Find the itemsets with Apriori. Give up and return None once a fresh FP-growth would end sooner."""
    lines, pairs = _frequent_lines_and_pairs(session, search, encoded)
    items = search.items.table.rows
    in_fpgrowth = _fpgrowth_seconds(lines, pairs)

    def should_leave(in_sql: float, reason: str) -> bool:
        if in_sql > in_fpgrowth:
            log.info(
                "Engine: fpgrowth, as %s: about %.2f s ahead in SQL, %.2f s in all there.", reason, in_sql, in_fpgrowth
            )
        return in_sql > in_fpgrowth

    first_levels = costs.first_levels(lines, pairs, items, encoded.distinct_baskets, search.depth)
    if should_leave(first_levels, f"{lines:,.0f} lines hold about {pairs:,.0f} pairs"):
        return None
    apriori = Apriori(session, search, encoded)
    while candidates := apriori.candidates:
        reason = f"level {candidates.size} has {candidates.count:,} candidates"
        if should_leave(apriori.seconds_ahead(candidates), reason):
            apriori.close()
            return None
        apriori.count_level(candidates)
    log.info("Engine: apriori, as no step would have been faster in FP-growth.")
    return apriori.finish()


def _frequent_lines_and_pairs(session: Session, search: Search, encoded: EncodedBaskets) -> tuple[float, float]:
    """Estimate the lines of frequent items, and their pairs within baskets, as if those lines were evenly spread."""
    items = search.items.table
    frequent = session.value(SQL.query("frequent_lines", items=items))
    share = min(1, frequent / max(1, sum(size.lines * size.weight for size in encoded.sizes)))
    pairs = sum(size.baskets * min(size.lines * share, items.rows) ** 2 / 2 for size in encoded.sizes)
    return share * encoded.line_count, pairs


def _fpgrowth_seconds(lines: float, pairs: float) -> float:
    imports = 0 if "sqlrules.itemsets.fpgrowth.engine" in sys.modules else _FPGROWTH_IMPORTS
    return imports + _FPGROWTH_FIXED + lines * _FPGROWTH_PER_LINE + pairs * _FPGROWTH_PER_PAIR

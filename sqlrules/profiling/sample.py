"""Counting pairs within a fixed budget: on a sample of large sources, and only as far down as is cheap."""

from bisect import bisect_left
from dataclasses import dataclass, replace

from sqlrules.db import types
from sqlrules.db.render import array, snippet, sql
from sqlrules.db.session import Row, Scratch, Session
from sqlrules.options import Options
from sqlrules.sources.lines import Lines
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items
from sqlrules.transactions.local import LocalTransactions, read_transactions
from sqlrules.transactions.statistics import total

_MOST_LINES_IN_FULL = 1_200_000
_SAMPLE_LINES = 400_000
_FEWEST_BASKETS = 2_000
_LEAST_SAMPLED_COUNT = 15  # below it, chance decides what is frequent in a sample
_MOST_PAIRS = 12_000_000


@dataclass(frozen=True)
class Sample:
    transactions: LocalTransactions
    partial: bool

    def items(self, session: Session, support: float) -> FrequentItems:
        return frequent_items(
            session,
            self.transactions,
            fixed_thresholds(session, self.transactions.statistics, Options(min_support=support)),
            ItemConstraints(),
        )


def least_count(support: float, baskets: int) -> int:
    """
    >>> least_count(0.07, 100)
    7
    """
    return bisect_left(range(baskets + 1), support, key=lambda count: count / baskets)


def frequent(histogram: list[Row], least: int) -> int:
    return sum(how_many for count, how_many in histogram if count >= least)


def draw_sample(session: Session, lines: Lines, baskets: Scratch, line_count: int) -> Sample:
    """Weighted baskets are all kept, as a few heavy ones can decide every count."""
    share = 1.0
    if line_count > _MOST_LINES_IN_FULL and not lines.weighted:
        share = min(1.0, max(_SAMPLE_LINES / line_count, _FEWEST_BASKETS / baskets.rows))
    item = types.exact(snippet("unnest(items)"), lines.types["item"])
    table = session.table("sample", sql("profiling/sample", baskets=baskets, share=share, item=item))
    kinds = session.columns(table)
    return Sample(read_transactions(session, replace(lines, table=table, types=kinds)), share < 1)


def count_pairs(session: Session, sample: Sample, supports: list[float]) -> dict[float, int]:
    """The frequent pairs at those of the falling supports that the budget reaches."""
    session.report("Counting pairs")
    least = {
        support: least_count(support, sample.transactions.statistics.baskets)
        for support in supports
        if sample.transactions.statistics.baskets
    }
    supports = [support for support in least if not sample.partial or least[support] >= _LEAST_SAMPLED_COUNT]
    if not supports:
        return {}
    items = sample.items(session, supports[-1])
    encoded = sample.transactions.encode(items)
    baskets = session.table(encoded.as_lists())
    counts = session.run(sql("profiling/histogram", counted=items.table))
    widths = {support: frequent(counts, least[support]) for support in supports}
    work = session.run(sql("profiling/work", baskets=baskets, widths=array(widths.values())))
    supports = [support for support, (pairs,) in zip(supports, work, strict=True) if pairs <= _MOST_PAIRS]
    if not supports:
        return {}
    pairs = sql("profiling/pairs", baskets=baskets, width=widths[supports[-1]], total=total(encoded.weighted))
    counts = session.run(sql("profiling/histogram", counted=snippet("($pairs)", pairs=pairs)))
    return {support: frequent(counts, least[support]) for support in supports}

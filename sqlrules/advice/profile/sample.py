"""Count pairs within a fixed budget: on a sample if the source is large, and only at supports where that is cheap."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, SqlFile, Table, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.sources.lines import Lines
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems, fixed_thresholds, frequent_items, least_count
from sqlrules.transactions.local import LocalTransactions, read_transactions
from sqlrules.transactions.statistics import total

SQL = SqlFile("advice/profile")

_MOST_LINES_IN_FULL = 1_200_000
_SAMPLE_LINES = 400_000
_FEWEST_BASKETS = 2_000
_LEAST_SAMPLED_COUNT = 15  # Below this count, chance decides what is frequent in a sample.
_MOST_PAIRS = 12_000_000


@dataclass(frozen=True)
class Sample:
    """The baskets on which pairs are counted and thresholds are tried.

    `partial` is false if they are all the baskets.
    """

    transactions: LocalTransactions
    partial: bool

    def items(self, session: Session, support: float) -> FrequentItems:
        thresholds = fixed_thresholds(session, self.transactions.statistics, support, count=1)
        return frequent_items(session, self.transactions, thresholds, ItemConstraints())


class AtSupport(NamedTuple):
    support: float
    min_count: int
    frequent: int


def frequent_at(session: Session, counted: Relation, supports: list[float], baskets: int) -> list[AtSupport]:
    """Count how many of the counted items or pairs are frequent at each support, from the highest down."""
    if not supports or not baskets:
        return []
    least = least_count(snippet("support"), baskets)
    query = SQL.query("ladder", counted=counted, supports=build.array(supports), least_count=least)
    return [AtSupport(*row) for row in session.run(query)]


def read_whole_and_sample(session: Session, lines: Lines) -> tuple[LocalTransactions, Sample]:
    """Return all the baskets and a sample of them, both without repeated lines so that their statistics are exact."""
    baskets = session.table(SQL.query("baskets", lines=lines.table))
    item = types.exact(snippet("unnest(items)"), lines.types["item"])

    def distinct_lines(share: float) -> Query:
        return SQL.query("distinct_lines", baskets=baskets, share=share, item=item)

    def read(table: Table) -> LocalTransactions:
        return read_transactions(session, replace(lines, table=table, types=session.columns(table)))

    whole = read(session.view(distinct_lines(1.0)))
    share = _share(lines, baskets, whole.statistics.line_count)
    if share == 1:
        return whole, Sample(whole, partial=False)
    return whole, Sample(read(session.table(distinct_lines(share))), partial=True)


def _share(lines: Lines, baskets: Scratch, line_count: int) -> float:
    """Return the share of the baskets to sample. Weighted ones are all kept, as a few can decide every count."""
    if line_count <= _MOST_LINES_IN_FULL or lines.weighted:
        return 1.0
    return min(1.0, max(_SAMPLE_LINES / line_count, _FEWEST_BASKETS / baskets.rows))


def count_pairs(session: Session, sample: Sample, supports: list[float]) -> dict[float, int]:
    """Return the number of frequent pairs at each of the falling supports, as far down as the budget reaches."""
    session.report("Counting pairs")
    transactions = sample.transactions
    statistics = transactions.statistics
    rungs = frequent_at(session, statistics.item_counts, supports, statistics.baskets)
    rungs = [rung for rung in rungs if not sample.partial or rung.min_count >= _LEAST_SAMPLED_COUNT]
    if not rungs:
        return {}
    encoded = transactions.encode(sample.items(session, rungs[-1].support))
    baskets = session.table(encoded.as_lists())
    work = session.run(SQL.query("pairing_work", baskets=baskets, widths=build.array(rung.frequent for rung in rungs)))
    rungs = [rung for rung, (pairs,) in zip(rungs, work, strict=True) if pairs <= _MOST_PAIRS]
    if not rungs:
        return {}
    pairs = SQL.query("pair_counts", baskets=baskets, width=rungs[-1].frequent, total=total(encoded.weighted))
    counted = frequent_at(session, pairs, [rung.support for rung in rungs], statistics.baskets)
    return {rung.support: rung.frequent for rung in counted}

"""Build a profile step by step: exact figures from the statistics, pairs from a sample, then the suggestion."""

from bisect import bisect_left
from itertools import accumulate

from sqlrules.advice.profile.figures import BasketSizes, Common, Profile, Rung
from sqlrules.advice.profile.sample import count_pairs, frequent_at, read_whole_and_sample
from sqlrules.advice.profile.suggestion import suggest
from sqlrules.db import types
from sqlrules.db.connect import MEMORY, Database
from sqlrules.db.job import run_job
from sqlrules.db.render import SqlFile, snippet
from sqlrules.db.session import Session
from sqlrules.options.source import SourceOptions
from sqlrules.sources.lines import Lines, read_lines
from sqlrules.sources.opening import access_for, prepare
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("advice/profile")

_SUPPORTS = [
    *(0.99, 0.98, 0.97, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1),
    *(0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001),
]
_SHOWN = 10


def profile_source(database: Database, source: object, options: SourceOptions, progress: bool | None) -> Profile:
    source = prepare(source, options)
    return run_job(
        database_to_read(database, source), "read", lambda session: _survey(session, source, options), progress
    )


def database_to_read(database: Database, source: object) -> Database:
    """Return the database to open for a profile: one in memory, if the named file would have to be created."""
    return MEMORY if access_for(database, source) == "create" else database


def _survey(session: Session, source: object, options: SourceOptions) -> Profile:
    with session.transaction():
        lines = read_lines(session, source, options)
        session.report("Counting baskets and items")
        whole, sample = read_whole_and_sample(session, lines)
        statistics = whole.statistics
        ladder = _ladder(session, statistics)
        pairs = count_pairs(session, sample, [rung.min_support for rung in ladder])
        ladder = [rung._replace(pairs=pairs.get(rung.min_support)) for rung in ladder]
        return Profile(
            statistics.baskets,
            statistics.item_counts.rows,
            session.value(SQL.query("total_skipped", skipped=statistics.skipped)),
            _sizes(statistics),
            _commonest(session, lines, statistics),
            ladder,
            sample.partial,
            *suggest(session, sample, ladder),
            tuple(session.notes),
        )


def _ladder(session: Session, statistics: Statistics) -> list[Rung]:
    """Return a rung for each support at which some item is frequent, down to a count of 2 baskets.

    Of several supports that come to the same count, only the highest is kept.
    """
    rungs: dict[int, Rung] = {}
    for support, min_count, items in frequent_at(session, statistics.item_counts, _SUPPORTS, statistics.baskets):
        if min_count >= 2 and items:
            rungs.setdefault(min_count, Rung(support, min_count, items, None))
    return list(rungs.values())


def _sizes(statistics: Statistics) -> BasketSizes:
    sizes, baskets = sorted(statistics.sizes), statistics.baskets
    if not baskets:
        return BasketSizes(0, 0, 0.0, 0, 0, 0)
    reached = list(accumulate(100 * size.weight for size in sizes))
    median, p90, p99 = (sizes[bisect_left(reached, percent * baskets)].lines for percent in (50, 90, 99))
    mean = sum(size.lines * size.weight for size in sizes) / baskets
    return BasketSizes(sizes[0].lines, median, mean, p90, p99, sizes[-1].lines)


def _commonest(session: Session, lines: Lines, statistics: Statistics) -> list[Common]:
    item, kind = snippet("item"), lines.types["item"]
    shown = item if kind.id in types.NUMBERS else types.as_text(item, kind)
    query = SQL.query("commonest", item_counts=statistics.item_counts, item=shown, shown=_SHOWN)
    return [Common(item, count, count / statistics.baskets) for item, count in session.run(query)]

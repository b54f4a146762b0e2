"""The exact figures of a profile, from one pass over the lines."""

from bisect import bisect_left
from itertools import accumulate

from sqlrules.db import types
from sqlrules.db.render import Table, snippet, sql
from sqlrules.db.session import Row, Session
from sqlrules.options import SourceOptions
from sqlrules.profiling import returns, suggestion
from sqlrules.profiling.profile import BasketSizes, Common, Profile, Rung
from sqlrules.profiling.sample import count_pairs, draw_sample, frequent, least_count
from sqlrules.sources.lines import Lines
from sqlrules.transactions.statistics import total

_SUPPORTS = (
    *(0.99, 0.98, 0.97, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1),
    *(0.05, 0.02, 0.01, 0.005, 0.002, 0.001, 0.0005, 0.0002, 0.0001),
)
_SHOWN = 10


def survey(session: Session, source: object, options: SourceOptions) -> Profile:
    with session.transaction():
        lines = returns.read_with_quantities(session, source, options)
        returns.note_returns(session, source, lines)
        session.report("Counting baskets and items")
        baskets = session.table("baskets", sql("profiling/baskets", lines=lines.table))
        skipped = session.value(snippet("SELECT count(*) FROM $rows WHERE basket IS NULL", rows=lines.rows))
        sizes = session.run(sql("profiling/sizes", baskets=baskets))
        items = session.table("items", sql("profiling/items", baskets=baskets, total=total(lines.weighted)))
        n = sum(weight for _, _, weight in sizes)
        ladder = _ladder(session.run(sql("profiling/histogram", counted=items)), n)
        sample = draw_sample(session, lines, baskets, sum(size * count for size, count, _ in sizes))
        pairs = count_pairs(session, sample, [rung.min_support for rung in ladder])
        ladder = [rung._replace(pairs=pairs.get(rung.min_support)) for rung in ladder]
        return Profile(
            n,
            items.rows,
            skipped,
            _sizes(sizes, n),
            _commonest(session, lines, items, n),
            ladder,
            sample.partial,
            *suggestion.suggest(session, sample, ladder),
            tuple(session.notes),
        )


def _ladder(counts: list[Row], baskets: int) -> list[Rung]:
    """The supports at which some item is frequent, down to 2 baskets. Of those that mean one count, the highest."""
    rungs: dict[int, Rung] = {}
    for support in _SUPPORTS if baskets else ():
        least = least_count(support, baskets)
        if least >= 2 and (items := frequent(counts, least)):
            rungs.setdefault(least, Rung(support, least, items, None))
    return list(rungs.values())


def _sizes(sizes: list[Row], baskets: int) -> BasketSizes:
    if not baskets:
        return BasketSizes(0, 0, 0.0, 0, 0, 0)
    reached = list(accumulate(100 * weight for _, _, weight in sizes))
    median, p90, p99 = (sizes[bisect_left(reached, percent * baskets)][0] for percent in (50, 90, 99))
    mean = sum(size * weight for size, _, weight in sizes) / baskets
    return BasketSizes(sizes[0][0], median, mean, p90, p99, sizes[-1][0])


def _commonest(session: Session, lines: Lines, items: Table, baskets: int) -> list[Common]:
    item, kind = snippet("item"), lines.types["item"]
    shown = item if kind.id in types.NUMBERS else types.as_text(item, kind)
    query = sql("profiling/commonest", items=items, item=shown, exact=types.exact(item, kind), shown=_SHOWN)
    return [Common(item, count, count / baskets) for item, count in session.run(query)]

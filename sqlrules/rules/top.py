"""`top`: the best rules of each segment, and with `min_support="auto"` the thresholds that make them certain."""

from sqlrules.db import build
from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("rules/top")


def trim(session: Session, rules: Scratch, options: Options) -> Scratch:
    best = session.table(SQL.query("best_rules", rules=rules, measure=_measure(options), top=options.top))
    session.drop(rules)
    return best


def first_thresholds(session: Session, statistics: Statistics, options: Options) -> Scratch:
    _, floor = options.thresholds
    segments, item_counts = statistics.segments, statistics.item_counts
    return session.table(SQL.query("first_thresholds", segments=segments, item_counts=item_counts, floor=floor))


def lower_thresholds(session: Session, thresholds: Scratch, rules: Scratch, options: Options) -> Scratch | None:
    """The next thresholds to try, or None if no rule below the present ones could be among the best."""
    _, floor = options.thresholds
    # A rule's leverage is below its support, so a rule that is still to be found scores below min_count.
    by_leverage = snippet("greatest(0, min($measure)) // any_value(baskets) + 1", measure=_measure(options))
    enough = snippet("min(count)") if options.rank_by == "support" else by_leverage
    lower = session.table(
        SQL.query("lower_thresholds", thresholds=thresholds, rules=rules, top=options.top, enough=enough, floor=floor)
    )
    return lower if session.count(build.select("lowered", lower, where=snippet("lowered"))) else None


def _measure(options: Options) -> Sql:
    """Within a segment, these rank as the measures of those names do."""
    leverage = "count::HUGEINT * baskets - antecedent_count::HUGEINT * consequent_count"
    return snippet({"support": "count", "leverage": leverage}.get(options.rank_by, options.rank_by))

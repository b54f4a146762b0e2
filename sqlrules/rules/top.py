"""`top`: the best rules of each segment, and with `min_support="auto"` the thresholds that make them certain."""

from sqlrules.db.render import Sql, snippet, sql
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.transactions.statistics import Statistics


def trim(session: Session, rules: Scratch, options: Options) -> Scratch:
    query = sql("rules/top", rules=rules, measure=_measure(options), top=options.top)
    best = session.table("rules", query)
    session.drop(rules)
    return best


def first_thresholds(session: Session, statistics: Statistics, options: Options) -> Scratch:
    query = sql(
        "rules/first_thresholds",
        segments=statistics.segments,
        item_counts=statistics.item_counts,
        floor=_floor(options),
    )
    return session.table("thresholds", query)


def lower_thresholds(session: Session, segments: Scratch, rules: Scratch, options: Options) -> Scratch | None:
    """The next thresholds to try, or None if no rule below the present ones could be among the best."""
    # A rule's leverage is below its support, so a rule that is still to be found scores below min_count.
    enough = "min(count)" if options.rank_by == "support" else "greatest(0, min($measure)) // any_value(baskets) + 1"
    query = sql(
        "rules/lower_thresholds",
        segments=segments,
        rules=rules,
        top=options.top,
        enough=snippet(enough, measure=_measure(options)),
        floor=_floor(options),
    )
    lowered = session.table("thresholds", query)
    return lowered if session.value(snippet("SELECT bool_or(lowered) FROM $lowered", lowered=lowered)) else None


def _floor(options: Options) -> int:
    _, count = options.thresholds
    return count


def _measure(options: Options) -> Sql:
    """Within a segment, these rank as the measures of those names do."""
    leverage = "count::HUGEINT * baskets - antecedent_count::HUGEINT * consequent_count"
    return snippet({"support": "count", "leverage": leverage}.get(options.rank_by, options.rank_by))

"""`top`: the best rules of each segment, and with `min_support="auto"` the thresholds that make them certain."""

from sqlrules.db import build
from sqlrules.db.render import Relation, SqlFile, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.options import Options
from sqlrules.rules import measures
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("rules/top")


def trim(session: Session, rules: Scratch, segments: Scratch, options: Options) -> Scratch:
    # Within a segment, the count ranks as the support does.
    measure = "count" if options.rank_by == "support" else options.rank_by or "lift"
    columns = session.columns(rules)
    measured: Relation = rules
    if measure not in columns:
        measured = measures.with_measures(rules, segments, snippet("rule.segment_no = run.segment_no"))
    query = SQL.query(
        "best_rules",
        rules=measured,
        columns=list(map(identifier, columns)),
        by_measure=measures.best_first(measure),
        top=options.top,
    )
    best = session.table(query)
    session.drop(rules)
    return best


def first_thresholds(session: Session, statistics: Statistics, options: Options) -> Scratch:
    _, floor = options.thresholds
    segments, item_counts = statistics.segments, statistics.item_counts
    return session.table(SQL.query("first_thresholds", segments=segments, item_counts=item_counts, floor=floor))


def lower_thresholds(session: Session, thresholds: Scratch, rules: Scratch, options: Options) -> Scratch | None:
    """The next thresholds to try, or None if no rule below the present ones could be among the best."""
    _, floor = options.thresholds
    enough = snippet("min(count)") if options.rank_by == "support" else SQL.expression("enough_for_leverage")
    lower = session.table(
        SQL.query("lower_thresholds", thresholds=thresholds, rules=rules, top=options.top, enough=enough, floor=floor)
    )
    return lower if session.count(build.select("lowered", lower, where=snippet("lowered"))) else None

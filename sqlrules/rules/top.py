"""`top`: the best rules of each segment, and with `min_support="auto"` the thresholds that make them certain."""

from sqlrules.db import build
from sqlrules.db.render import Query, Relation, SqlFile, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.measures import LOWER_IS_BETTER
from sqlrules.options.mining import RuleOptions
from sqlrules.rules import measures
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("rules/top")


def best_rules(session: Session, rules: Relation, segments: Scratch, options: RuleOptions) -> Query:
    """Return the `top` best of some rules in each segment."""
    columns = list(map(identifier, session.columns(rules)))
    block, best_first = "best_of_each_segment" if options.segment else "best_rules", SQL.expression("best_first")
    ranked = with_merit(session, rules, segments, options)
    return SQL.query(block, rules=ranked, columns=columns, best_first=best_first, top=options.top)


def with_merit(session: Session, rules: Relation, segments: Scratch, options: RuleOptions) -> Query:
    """Add `merit` to some rules: the measure of `rank_by`, negated where lower is better."""
    # Within a segment, the count ranks as the support does.
    measure = "count" if options.rank_by == "support" else options.rank_by or "lift"
    if measure not in session.columns(rules):
        rules = measures.with_measures(rules, segments, snippet("rule.segment_no = run.segment_no"))
    merit = snippet("-$measure" if measure in LOWER_IS_BETTER else "$measure", measure=measures.for_ranking(measure))
    return build.select("with_merit", rules, [snippet("*"), build.aliased(merit, "merit")])


def cutoffs(session: Session, best: Scratch, segments: Scratch, options: RuleOptions) -> Scratch:
    """Return the worst of the best rules so far, for each segment that already has `top` of them."""
    ranked = with_merit(session, best, segments, options)
    return session.table(SQL.query("cutoffs", rules=ranked, best_first=SQL.expression("best_first"), top=options.top))


def first_thresholds(session: Session, statistics: Statistics, options: RuleOptions) -> Scratch:
    """Return the least count with which `min_support="auto"` starts in each segment."""
    _, floor = options.thresholds
    enough = snippet("baskets" if options.rank_by == "support" else "baskets // 4 + 1")  # Leverage is 1/4 at most.
    counts = {"segments": statistics.segments, "item_counts": statistics.item_counts}
    return session.table(SQL.query("first_thresholds", **counts, floor=floor, enough=enough))


def lower_thresholds(session: Session, thresholds: Scratch, rules: Scratch, options: RuleOptions) -> Scratch | None:
    """Return the next thresholds to try, or None if no rule below the present ones could be among the best."""
    _, floor = options.thresholds
    enough = snippet("min(count)") if options.rank_by == "support" else SQL.expression("enough_for_leverage")
    lower = session.table(
        SQL.query("lower_thresholds", thresholds=thresholds, rules=rules, top=options.top, enough=enough, floor=floor)
    )
    return lower if session.count(build.select("lowered", lower, where=snippet("lowered"))) else None

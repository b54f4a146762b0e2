"""Skipping the itemsets and consequents whose best possible rule would not be kept."""

from sqlrules.db import build
from sqlrules.db.render import Relation, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.measures import RISE_WITH_RARER_SIDES
from sqlrules.options.mining import RuleOptions
from sqlrules.rules import explosion, top
from sqlrules.rules.generate import lift
from sqlrules.rules.select import RuleSelector
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("rules/bounds")

FEW_RULES = 2_000_000  # Up to this many rules, making them all is quicker than bounding them.
_GROWTH = 8
_OF_CHANCE = ("adjusted_lift", "p_value")


def rules_within_bounds(selector: RuleSelector) -> Scratch:
    """Return all rules that are kept, without making those that a bound rules out."""
    generator = selector.generator
    options, itemsets = generator.options, generator.wanted_itemsets()
    most_rules = explosion.most_rules_of(generator, itemsets)
    if most_rules > max(FEW_RULES, selector.transactions.statistics.line_count):
        selector.transactions.leave_snapshot()
    by_merit = ranks_by_counts(options) or (options.top and options.rank_by in _OF_CHANCE and selector.steps_on_counts)
    has_bound = by_merit or options.min_lift or (options.max_p is not None and selector.steps_on_counts)
    if has_bound and generator.longest_consequent != 1 and most_rules > FEW_RULES:
        optimistic = _optimistic_rules(selector, itemsets)
        if by_merit:
            return _best_first(selector, optimistic)
        itemsets = generator.session.table(SQL.query("itemsets_of", optimistic=optimistic, itemsets=generator.itemsets))
    if most_rules > options.max_results:
        explosion.refuse_if_hopeless(selector, itemsets)
    return selector.collect(itemsets)


def ranks_by_counts(options: RuleOptions) -> bool:
    """Tell whether `top` ranks by a measure that the three counts decide, and that a rarer side can only raise."""
    return options.top is not None and (options.rank_by or "lift") in RISE_WITH_RARER_SIDES


def promising_consequents(
    session: Session,
    items: FrequentItems,
    singles: Scratch,
    constraints: ItemConstraints,
    options: RuleOptions,
    baskets: int,
    best: Scratch | None,
) -> Scratch:
    """Return the table of `Consequents`: each item that may be one, and what its rules need to beat the best so far."""
    consequents = SQL.query(
        "consequents_with_counts",
        items=items.table,
        itemsets=singles,
        allowed=constraints.lists("consequent"),
        min_lift=options.min_lift or 0,
    )
    if best:
        cutoffs = top.cutoffs(session, best, items.thresholds, options)
        perfect = SQL.query("perfect_rules", items=consequents, cutoffs=cutoffs, lift=lift(baskets))
        consequents = SQL.query(
            "promising_consequents",
            consequents=consequents,
            perfect=top.with_merit(session, perfect, items.thresholds, options),
            cutoffs=cutoffs,
            could_win=SQL.expression("could_win"),
        )
    return session.table(consequents)


def _optimistic_rules(selector: RuleSelector, itemsets: Relation) -> Relation:
    """Return, for each itemset, counts that none of its rules can better, if they pass the filters on counts."""
    generator = selector.generator
    generator.session.report("Bounding the rules of each itemset")
    optimistic = SQL.query(
        "optimistic_rules",
        first_level=generator.first_level(itemsets),
        itemsets=generator.itemsets,
        segments=generator.items.thresholds,
        lift=lift(generator.baskets),
    )
    return selector.judge(optimistic, selector.steps_on_counts)


def _best_first(selector: RuleSelector, optimistic: Relation) -> Scratch:
    """Make the rules of the most promising itemsets first, until no itemset that is left could have a top rule."""
    generator = selector.generator
    session, segments, options = generator.session, generator.items.thresholds, generator.options
    ranked = top.with_merit(session, optimistic, segments, options)
    promising = session.table(SQL.query("most_promising_first", optimistic=ranked))
    best, done = None, FEW_RULES // _GROWTH // segments.rows + 1
    while best is None or promising.rows:
        first = build.select("first", promising, where=snippet("rules_before < $done", done=done))
        itemsets = session.table(SQL.query("itemsets_of", optimistic=first, itemsets=generator.itemsets))
        explosion.refuse_if_hopeless(selector, itemsets)
        best = selector.collect(itemsets, best)
        cutoffs, could_win = top.cutoffs(session, best, segments, options), SQL.expression("could_win")
        rest = session.table(
            SQL.query("still_promising", optimistic=promising, cutoffs=cutoffs, could_win=could_win, done=done)
        )
        session.drop(promising, itemsets)
        promising, done = rest, done * _GROWTH
    return best

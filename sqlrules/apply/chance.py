"""Test recounted rules against chance and count their customers, in the same way as mining does."""

from functools import cache

from sqlrules.apply.rules import NumberedRules
from sqlrules.counting.baskets import integer_baskets
from sqlrules.db.render import Query, SqlFile
from sqlrules.db.session import Scratch, Session
from sqlrules.rules import significance
from sqlrules.sources.lines import Lines

SQL = SqlFile("apply/evaluate")


def with_chance_and_customers(
    session: Session, measured: Query, recounted: Scratch, lines: Lines, numbered: NumberedRules, baseline: str | None
) -> Query:
    """Add `expected_count`, `adjusted_lift`, `p_value` and `customers` to the measured rules.

    Each group of baskets has a baseline of its own. `customers` is 0 if the lines name no customer. On held-out
    baskets, the p-value is not biased by the search that picked the rules.
    """
    baskets = cache(lambda: integer_baskets(session, lines, numbered.baskets))
    model, has_buyers = significance.size_baseline(baskets, baseline, lines.options.shape), "customer" in lines.types
    rules = SQL.query("with_both_sides", recounted=recounted)
    if model or has_buyers:
        items = numbered.baskets.items
        rules = SQL.query("with_ids", rules=rules, rule_ids=numbered.ids, items=items, all_items=baskets().items)
    rules = significance.with_expected_counts(session, session.table(rules), model)
    rules = significance.with_p_values(session, session.table(rules))
    if has_buyers:
        from sqlrules.rules.customers import with_customers  # NumPy is slow to import.

        rules = with_customers(session, session.table(rules), baskets())
    else:
        rules = SQL.query("without_customers", rules=rules)
    return SQL.query("with_chance", measured=measured, compared=session.table(rules))

"""A macro's first two steps: the lines of its source, and its checked options."""

from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.itemsets.limits import ENDLESS
from sqlrules.macros.steps import Steps
from sqlrules.options.mining import DEFAULT_MIN_COUNT, DEFAULT_SUPPORT, MAX_RESULTS, RuleOptions

SQL = SqlFile("macros/arguments")


def add_lines(steps: Steps) -> Sql:
    """Add the step that reads the source's lines, and return its name."""
    segment, basket, item = (SQL.expression("exact", value=snippet(name)) for name in ("segment", "basket", "item"))
    return steps.table(SQL, "sqlrules_lines", segment=segment, basket=basket, item=item)


def add_options(steps: Steps, of_rules: bool) -> Sql:
    """Add the step that checks the options and fills in defaults. `of_rules` adds the options of rules."""
    return steps.table(
        SQL,
        "sqlrules_options",
        min_support=_checked(
            "min_support", "number > 0 AND number <= 1", "a fraction above 0 and at most 1 (5% is 0.05)"
        ),
        min_baskets=_whole("min_baskets"),
        max_length=_whole("max_length", least=2 if of_rules else 1),
        max_results=_whole("max_results"),
        support=DEFAULT_SUPPORT,
        count=DEFAULT_MIN_COUNT,
        results=MAX_RESULTS,
        endless=ENDLESS,
        of_rules=_rule_options() if of_rules else snippet(""),
    )


def _rule_options() -> Sql:
    return SQL.expression(
        "rule_options",
        min_confidence=_checked("min_confidence", "number BETWEEN 0 AND 1", "a fraction from 0 to 1 (5% is 0.05)"),
        min_lift=_checked("min_lift", "number >= 0 AND isfinite(number)", "0 or more"),
        max_consequent=_whole("max_consequent"),
        confidence=RuleOptions.min_confidence,
        endless=ENDLESS,
    )


def _whole(parameter: str, least: int = 1) -> Sql:
    valid = f"number BETWEEN {least} AND 1e15 AND number = floor(number)"
    return _checked(parameter, valid, f"a whole number from {least} to 1e15")


def _checked(parameter: str, valid: str, demand: str) -> Sql:
    return SQL.expression(
        "checked", argument=snippet(parameter), valid=snippet(valid), demand=f"{parameter} must be {demand}, not {{}}."
    )

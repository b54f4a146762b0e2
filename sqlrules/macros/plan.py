"""The steps that open a round of the search: they choose how to count the next level, or stop a runaway."""

from sqlrules.db import session
from sqlrules.db.render import Sql, SqlFile, Value, snippet
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.candidates import SQL as LEVELS
from sqlrules.macros.baskets import BasketSteps
from sqlrules.macros.steps import Steps

SQL = SqlFile("macros/plan")

# The engine counts candidates in chunks. One statement cannot, so all of a level's must fit in memory together.
_BYTES_PER_CANDIDATE = 50


def add_extent(steps: Steps, of: BasketSteps) -> Sql:
    resources = steps.view(session.SQL, "resources")
    return steps.table(SQL, "extent", items=of.items, thresholds=of.thresholds, resources=resources)


def add_plan(steps: Steps, level: Sql, options: Sql, extent: Sql, may_be_sparse: bool) -> Sql:
    combinations = subsets(snippet("members"), least=2, most=snippet("depth - size + 1"))
    progress = steps.table(SQL, "progress", level=level, options=options)
    sizes = steps.view(LEVELS, "class_sizes", level=level, count=snippet("count"), prefix_count=snippet("prefix_count"))
    candidates = steps.table(SQL, "candidates", class_sizes=sizes, progress=progress, combinations=combinations)
    in_doubt = steps.view(SQL, "level_in_doubt", level=level, progress=progress, candidates=candidates)
    return steps.table(
        SQL,
        "plan",
        progress=progress,
        candidates=candidates,
        surely_frequent=steps.view(LEVELS, "surely_frequent", level=in_doubt),
        extent=extent,
        combinations=combinations,
        is_sparse=may_be_sparse and _sparse_is_quicker(),
        too_many=SQL.expression("too_many_itemsets"),
        bytes=_BYTES_PER_CANDIDATE,
    )


def add_rows_if(steps: Steps, name: str, rows: Sql, condition: str, decider: Sql) -> Sql:
    """SQL's `if`: both branches are always there, and the one that is not taken gets no rows."""
    return steps.view(SQL, "rows_if", named=name, rows=rows, condition=snippet(condition), decider=decider)


def add_within_limit(steps: Steps, rows: Sql, plan: Sql, too_many: Sql) -> Sql:
    return steps.view(SQL, "within_limit", rows=rows, plan=plan, too_many=too_many)


def subsets(items: Sql, least: int, most: Value) -> Sql:
    return SQL.expression("subsets", items=items, least=least, most=most)


def _sparse_is_quicker() -> Sql:
    return SQL.expression(
        "sparse_is_quicker",
        per_pair=costs.PER_PAIR,
        per_distinct_pair=costs.PER_DISTINCT_PAIR,
        per_subset=costs.PER_SUBSET,
        per_bitmap_byte=costs.PER_BITMAP_BYTE,
        per_line=costs.PER_LINE,
    )

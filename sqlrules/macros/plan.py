"""The steps that open a round of the search: they choose how to count the next level, or stop a runaway."""

from dataclasses import dataclass

from sqlrules.db import session
from sqlrules.db.render import Sql, SqlFile, Value, snippet
from sqlrules.itemsets.apriori import costs
from sqlrules.itemsets.apriori.candidates import SQL as LEVELS
from sqlrules.macros.baskets import BasketSteps
from sqlrules.macros.steps import Steps

SQL = SqlFile("macros/plan")

# The engine works in chunks. One statement cannot, so all of a level's candidates must fit in memory together.
_BYTES_PER_CANDIDATE_ITEM = 50


@dataclass(frozen=True)
class Limits:
    """The checks and error messages that stop a search with too many itemsets or too many rules."""

    what: str
    advice: str
    row_bytes: int  # This is the memory for one row, with all the copies that a round makes.

    @property
    def too_many(self) -> Sql:
        return SQL.expression("too_many", what=self.what, advice=self.advice)

    def too_large(self, number: str, what: str) -> Sql:
        return SQL.expression("too_large", number=snippet(number), what=what, advice=self.advice)

    def add_checked(self, steps: Steps, rows: Sql, plan: Sql) -> Sql:
        """Add a step that passes `rows` on, or fails if they exceed `max_results` or the memory."""
        too_large = self.too_large("added", self.what)
        return steps.view(
            SQL,
            "within_limits",
            rows=rows,
            plan=plan,
            bytes=self.row_bytes,
            too_many=self.too_many,
            too_large=too_large,
        )


ITEMSET_LIMITS = Limits("frequent itemsets", "Raise min_support or min_baskets, or set max_length.", row_bytes=400)
RULE_LIMITS = Limits(
    "confident rules", "Raise min_confidence or min_support, or set max_consequent or max_length.", row_bytes=200
)


def add_extent(steps: Steps, of: BasketSteps) -> Sql:
    """Add a step of one row with the size of the data and the memory limit, which each round's plan reads."""
    return steps.table(
        SQL,
        "extent",
        items=of.items,
        thresholds=of.thresholds,
        options=of.options,
        resources=steps.view(session.SQL, "resources"),
        frequent_basket=steps.view(LEVELS, "longest_frequent_basket", baskets=of.baskets, items=of.items),
        subsets=subsets(snippet("length"), least=1, most=snippet("depth")),
    )


def add_plan(steps: Steps, level: Sql, options: Sql, extent: Sql, may_be_sparse: bool) -> Sql:
    """Add the steps that choose how to count the level after `level`, and return the name of the last."""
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
        too_many=ITEMSET_LIMITS.too_many,
        too_large=ITEMSET_LIMITS.too_large("candidates", "candidates"),
        bytes=_BYTES_PER_CANDIDATE_ITEM,
    )


def add_rows_if(steps: Steps, name: str, rows: Sql, condition: str, decider: Sql) -> Sql:
    """Add a step that has all of `rows` if `condition` holds on the step `decider`, and no rows otherwise.

    A WITH chain cannot branch, so the branch that is not taken runs on no rows.
    """
    return steps.view(SQL, "rows_if", named=name, rows=rows, condition=snippet(condition), decider=decider)


def subsets(items: Sql, least: int, most: Value) -> Sql:
    """Return an expression for the number of ways to choose from `least` to `most` of `items` items."""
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

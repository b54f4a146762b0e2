"""The steps from lines to the numbered frequent items, and to baskets of their numbers."""

from dataclasses import dataclass

from duckdb.sqltypes import TIMESTAMP_TZ, VARCHAR

from sqlrules.db import types
from sqlrules.db.render import Sql, SqlFile, snippet
from sqlrules.macros.steps import Steps
from sqlrules.transactions import items, local, statistics

SQL = SqlFile("macros/baskets")


@dataclass(frozen=True)
class BasketSteps:
    """The names of the steps that the search and the rules read."""

    options: Sql
    thresholds: Sql
    items: Sql
    dictionary: Sql
    baskets: Sql


def add_baskets(steps: Steps, lines: Sql, options: Sql) -> BasketSteps:
    """Add the steps that find the frequent items and encode the baskets, and return their names."""
    thresholds = _add_thresholds(steps, lines, options)
    numbered = _add_items(steps, lines, thresholds)
    dictionary = steps.table(items.SQL, "dictionary", items=numbered)
    encoded = steps.view(
        local.SQL,
        "encoded_lines",
        lines=lines,
        items=numbered,
        code=snippet("row(other.segment_no, line.basket)"),
        same_segment=SQL.expression("same_segment"),
    )
    return BasketSteps(options, thresholds, numbered, dictionary, steps.table(local.SQL, "baskets", lines=encoded))


def _add_thresholds(steps: Steps, lines: Sql, options: Sql) -> Sql:
    lengths = steps.view(local.SQL, "basket_lengths", lines=lines, segment=SQL.expression("segment"), weight=1)
    segments = steps.view(statistics.SQL, "segments", sizes=steps.view(local.SQL, "sizes", baskets=lengths))
    return steps.table(
        items.SQL,
        "thresholds",
        segments=[segments, options],
        count=snippet("least_count"),
        for_support=items.least_count(snippet("least_support"), snippet("baskets")),
    )


def _add_items(steps: Steps, lines: Sql, thresholds: Sql) -> Sql:
    total = statistics.total(weighted=False)
    counts = steps.view(statistics.SQL, "item_counts", lines=lines, segment=SQL.expression("segment"), total=total)
    text = SQL.expression(
        "item_text",
        moment=types.as_text(snippet("item::TIMESTAMPTZ"), TIMESTAMP_TZ),
        other=types.as_text(snippet("item"), VARCHAR),
    )
    return steps.table(
        items.SQL,
        "items",
        item_weights=steps.view(items.SQL, "item_weights", item_counts=counts),
        thresholds=thresholds,
        text=text,
        usable=True,
        total_weight=snippet("baskets"),
        min_weight=snippet("min_count"),
    )

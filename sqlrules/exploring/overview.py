"""Tell in plain text what `explore` read, left out and found."""

import textwrap
from collections.abc import Iterator
from typing import Any

from sqlrules import checks
from sqlrules.db.render import SqlFile, snippet
from sqlrules.db.session import Session
from sqlrules.errors import counted
from sqlrules.exploring.export import Export
from sqlrules.grid import Grid, cell_text
from sqlrules.masking import masked
from sqlrules.output.report.provenance import source_name
from sqlrules.output.summary import abridged, summarize
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult
from sqlrules.transactions.constraints import ItemConstraints
from sqlrules.transactions.statistics import Statistics

SQL = SqlFile("exploring")

_SHOWN = 8
_WIDTH = 110
_COLUMNS = ("basket", "item", "labels", "quantity", "amount", "customer", "time")
_FEW_RULES_PER_ITEM = 0.1
_RARE_LINES_PER_ITEM = 30


def what_was_read(session: Session, export: Export, lines: Lines, statistics: Statistics) -> Iterator[str]:
    """Yield the lines that describe the sales: their size, their period, their columns, and what was left out."""
    options, items = export.options, session.value(SQL.query("distinct_items", item_counts=statistics.item_counts))
    size = f"{counted(statistics.baskets, 'baskets')} of {counted(items, 'products')}"
    first, last = session.row(SQL.query("period", lines=lines.table)) if "time" in lines.types else (None, None)
    period = f", from {first} to {last}" if first else ""
    yield cell_text(f"{source_name(masked(lines.description), verbatim=False)}: {size}{period}.")
    values = {name: checks.several(value) for name in _COLUMNS if (value := getattr(options, name))}
    if columns := ", ".join(f"{name} = {' + '.join(value)}" for name, value in values.items()):
        yield from textwrap.wrap(cell_text(masked(f"Columns: {columns}.")), _WIDTH, subsequent_indent="  ")

    left_out = [
        (lines.returns.not_purchases, "lines", "with a quantity at or below zero, such as returns"),
        (lines.returns.cancelled, "purchases", "that those returns cancel"),
        *((count, "lines", description) for description, count in export.left_out.items()),
        (lines.large_baskets, "baskets", f"of over {options.max_basket_size} products"),
    ]
    if told := [cell_text(f"  {counted(count, unit)} {what}") for count, unit, what in left_out if count]:
        yield from ["Left out:", *told]


def what_was_found(result: OpenResult, page: dict[str, Any]) -> Iterator[str]:
    """Yield the lines that show the page's themes and the clearest rules."""
    if page["themes"]:
        yield from ["", "Themes, the groups that sell together beyond chance:", _themes(page).to_text()]
    if rules := result.stored.run.rules:
        summary = summarize(result, _SHOWN)
        yield from ["", f"The clearest of {counted(rules, 'significant rules')}:", summary.grid.to_text()]


def what_is_missing(
    result: OpenResult, export: Export, lines: Lines, statistics: Statistics, constraints: ItemConstraints
) -> Iterator[str]:
    """Yield the lines that explain a result with few rules or none, and offer the next best thing."""
    rules, items = result.stored.run.rules or 0, statistics.item_counts.rows
    are_rare = statistics.line_count < _RARE_LINES_PER_ITEM * items
    if not rules:
        yield from ["", "No rule is significant: chance explains what these baskets share."]
        if (pairs := _commonest_pairs(result.session, lines, constraints)).rows:
            yield f"The commonest pairs{', whose baskets are too few to tell' if are_rare else ''}:"
            yield pairs.to_text()
    if export.category and are_rare and rules <= _FEW_RULES_PER_ITEM * items:
        yield cell_text(f"Most products are too rare to pair. Try their groups, with --item {export.category!r}.")


def _themes(page: dict[str, Any]) -> Grid:
    has_revenue, has_segments = page["revenue"] is not None, page["segmentColumn"] is not None
    themes = sorted(page["themes"], key=lambda theme: -(theme["revenue"] or 0)) if has_revenue else page["themes"]
    rows = [
        [
            *([page["segments"][theme["segment"]]["name"]] if has_segments else []),
            abridged([page["products"][number]["name"] for number in theme["products"]]),
            theme["baskets"],
            *([theme["revenue"]] if has_revenue else []),
        ]
        for theme in themes[:_SHOWN]
    ]
    return Grid([*["segment"] * has_segments, "products", "baskets", *["revenue"] * has_revenue], rows)


def _commonest_pairs(session: Session, lines: Lines, constraints: ItemConstraints) -> Grid:
    name = snippet("coalesce(labels::VARCHAR, item::VARCHAR)" if "labels" in lines.types else "item::VARCHAR")
    rows = session.run(
        SQL.query("commonest_pairs", lines=lines.table, name=name, usable=constraints.usable, shown=_SHOWN)
    )
    return Grid(["product", "with", "baskets"], rows)

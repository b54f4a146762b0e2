"""What the report shows, as plain values for the page's scripts."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, Table, identifier, snippet
from sqlrules.output.excerpt import own_rows, segments_with_rules
from sqlrules.output.report import provenance
from sqlrules.output.summary import items_covered
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/report")

# Given some rules, a table with their amounts, as `evaluate` makes it.
Revenue: TypeAlias = Callable[[Table], Table]

MOST_RULES = 4_000
AMOUNTS = ("antecedent_amount", "consequent_amount", "antecedent_total", "consequent_total", "missed_amount")

_LEVERAGE = "support - support / lift"


def gather(result: OpenResult, revenue: Revenue | None, notes: list[str], verbatim: bool) -> dict[str, Any]:
    session, stored = result.session, result.stored
    total = result.count("rules")
    session.report("Choosing the rules")
    shown = session.table(own_rows(result)) if total <= MOST_RULES else _best(result)
    rules = _rules(result, shown)
    if revenue:
        _add_amounts(result, rules, revenue(shown))
    segments = _segments(result)
    return {
        "name": stored.name,
        "source": provenance.source_name(stored, verbatim),
        "minedAt": f"{stored.run.finished_at:%Y-%m-%d %H:%M} UTC",
        "settings": provenance.settings(result, verbatim),
        "baskets": sum(each["baskets"] for each in segments) if stored.segmented else stored.run.baskets,
        "items": items_covered(result),
        "total": total,
        "segmentColumn": stored.run.options["segment"],
        "segments": segments,
        "hasAmounts": revenue is not None,
        "notes": notes,
        "rules": rules,
    }


def _best(result: OpenResult) -> Table:
    """Half by lift, and half by leverage: by lift alone, a large result would show nothing but rare rules."""

    def half(rules: Query, measure: str) -> Query:
        block = "best_in_turn" if result.stored.segmented else "best_by_measure"
        return SQL.query(
            block, rules=rules, measure=snippet(measure), best_first=result.best_first, most=MOST_RULES // 2
        )

    rules = own_rows(result)
    by_lift = result.session.table(half(rules, "lift"))
    return result.session.append(by_lift, half(SQL.query("unchosen", rules=rules, chosen=by_lift), _LEVERAGE))


def _rules(result: OpenResult, shown: Table) -> list[dict[str, Any]]:
    rules = result.labelled(build.select("shown", shown), result.item_columns())
    sides = [
        build.aliased(types.members_as_text(identifier(name), kind), name)
        for name, kind in result.session.columns(rules).items()
        if kind.id in types.LISTS and name != "segment"
    ]
    query = SQL.query(
        "page_rules", rules=rules, segment_text=_segment_text(result), sides=sides, best_first=result.best_first
    )
    names = list(result.session.columns(query))
    return [dict(zip(names, row, strict=True)) for row in result.session.run(query)]


def _add_amounts(result: OpenResult, rules: list[dict[str, Any]], table: Table) -> None:
    columns = build.array(snippet("CAST($amount AS DOUBLE)", amount=identifier(name)) for name in AMOUNTS)
    query = SQL.query("page_amounts", evaluation=table, segment_text=_segment_text(result), amounts=columns)
    found = {(segment, rule_id): amounts for segment, rule_id, amounts in result.session.run(query)}
    for rule in rules:
        amounts = found.get((rule["segment"], rule["id"]), [None] * len(AMOUNTS))
        for name, amount in zip(AMOUNTS, amounts, strict=True):
            rule[name] = amount if amount is not None and math.isfinite(amount) else None


def _segments(result: OpenResult) -> list[dict[str, Any]]:
    """Under a filter, only the segments of the rules that it keeps."""
    if not result.stored.segmented:
        return []
    segments = segments_with_rules(result) if result.filters else result.run
    query = SQL.query("page_segments", segments=segments, segment=result.segment, segment_text=_segment_text(result))
    return [{"name": name, "baskets": baskets} for name, baskets in result.session.run(query)]


def _segment_text(result: OpenResult) -> Sql:
    return types.as_text(result.segment, result.segment_type)

"""What the report shows, as plain values for the page's scripts."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, identifier, snippet, sql
from sqlrules.output.formats.rows import ExportColumn
from sqlrules.output.labels import labelled, segment_of
from sqlrules.output.report import provenance
from sqlrules.output.summary import items_covered
from sqlrules.store.stored import OpenResult

# Given some rules, a table with their amounts, as `evaluate` makes it.
Revenue: TypeAlias = Callable[[Table], Table]

MOST_RULES = 4_000
AMOUNTS = ("antecedent_amount", "consequent_amount", "antecedent_total", "consequent_total", "missed_amount")

_LEVERAGE = "support - support / lift"


def gather(result: OpenResult, revenue: Revenue | None, notes: list[str], verbatim: bool) -> dict[str, Any]:
    session, stored = result.session, result.stored
    total = result.count("rules")
    session.report("Choosing the rules")
    chosen = result.main if total <= MOST_RULES else _best(result)
    shown = session.table("shown", snippet("FROM $chosen", chosen=chosen))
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


def _best(result: OpenResult) -> Sql:
    """Half by lift, and half by leverage: by lift alone, a large result would show nothing but rare rules."""
    session, segment = result.session, segment_of(result)
    turn = sql("output/report_turn") if result.stored.segmented else snippet("")
    keys, is_chosen = None, snippet("false")
    for measure in ("lift", _LEVERAGE):
        query = sql(
            "output/report_best",
            rules=result.main,
            segment=segment,
            measure=snippet(measure),
            is_new=snippet("NOT $is_chosen", is_chosen=is_chosen),
            turn=turn,
            most=MOST_RULES // 2,
        )
        keys = session.append(keys, "best", query)
        is_chosen = sql("output/report_is_chosen", keys=keys, segment=segment)
    return snippet("(FROM $rules WHERE $is_chosen)", rules=result.main, is_chosen=is_chosen)


def _rules(result: OpenResult, shown: Table) -> list[dict[str, Any]]:
    rules = labelled(result, snippet("FROM $shown", shown=shown))
    columns = [ExportColumn.of(name, kind) for name, kind in result.session.columns(rules).items() if name != "segment"]
    sides = [snippet("$text AS $name", text=each.as_text, name=each.value) for each in columns if each.is_list]
    query = sql("output/report_rules", rules=rules, segment_text=_segment_text(result), sides=sides)
    names = list(result.session.columns(query))
    return [dict(zip(names, row, strict=True)) for row in result.session.run(query)]


def _add_amounts(result: OpenResult, rules: list[dict[str, Any]], table: Table) -> None:
    query = snippet(
        "SELECT $segment, CAST(rule_id AS VARCHAR), [$amounts] FROM $table",
        segment=_segment_text(result),
        amounts=[snippet("CAST($name AS DOUBLE)", name=identifier(name)) for name in AMOUNTS],
        table=table,
    )
    found = {(segment, rule_id): amounts for segment, rule_id, amounts in result.session.run(query)}
    for rule in rules:
        amounts = found.get((rule["segment"], rule["id"]), [None] * len(AMOUNTS))
        for name, amount in zip(AMOUNTS, amounts, strict=True):
            rule[name] = amount if amount is not None and math.isfinite(amount) else None


def _segments(result: OpenResult) -> list[dict[str, Any]]:
    """Under a filter, only the segments of the rules that it keeps."""
    if not result.stored.segmented:
        return []
    segment = segment_of(result)
    kept = sql("output/segments_with_rules", run=result.run, rules=result.main, segment=segment)
    query = snippet(
        "SELECT $name, baskets FROM $segments ORDER BY $segment ASC NULLS LAST",
        name=_segment_text(result),
        segments=snippet("($kept)", kept=kept) if result.filters else result.run,
        segment=segment,
    )
    return [{"name": name, "baskets": baskets} for name, baskets in result.session.run(query)]


def _segment_text(result: OpenResult) -> Sql:
    return types.as_text(segment_of(result), result.segment_type)

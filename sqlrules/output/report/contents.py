"""What the report shows, as plain values for the page's scripts."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeAlias

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, identifier, snippet, sql
from sqlrules.options import DEFAULT_MIN_COUNT, DEFAULT_SUPPORT, Options
from sqlrules.output.formats.rows import Column
from sqlrules.output.labels import labelled, segment_of
from sqlrules.output.summary import items_covered
from sqlrules.store.stored import Reading, Stored

# Given a parenthesised query of rules, a table with their amounts, as `evaluate` makes it.
Revenue: TypeAlias = Callable[[Sql], Table]

MOST_RULES = 4_000
AMOUNTS = ("antecedent_amount", "consequent_amount", "antecedent_total", "consequent_total", "missed_amount")

_LEVERAGE = "support - support / lift"
_HAVE_NO_BEARING = ("engine", "max_results", "labels", "delimiter", "encoding")


def gather(reading: Reading, revenue: Revenue | None) -> dict[str, Any]:
    session, stored = reading.session, reading.stored
    total = reading.count("rules")
    session.report("Choosing the rules")
    chosen = reading.main if total <= MOST_RULES else _best(reading)
    shown = snippet("(FROM $rules)", rules=session.table("shown", snippet("FROM $chosen", chosen=chosen)))
    rules = _rules(reading, shown)
    if revenue:
        _add_amounts(reading, rules, revenue(shown))
    # The page gets passed around, and a path tells of its author's computer.
    source = os.path.basename(stored.source) if os.path.isabs(stored.source) else _without_folders(stored.source)
    return {
        "name": stored.name,
        "source": source,
        "minedAt": f"{stored.finished_at:%Y-%m-%d %H:%M} UTC",
        "settings": [*_settings(stored), *(("filter", code) for code in reading.filters)],
        "baskets": stored.baskets,
        "items": items_covered(reading),
        "total": total,
        "segmentColumn": stored.options["segment"],
        "segments": _segments(reading),
        "hasAmounts": revenue is not None,
        "notes": [_without_folders(note.replace(stored.source, source)) for note in session.notes],  # on the amounts
        "rules": rules,
    }


def _without_folders(text: str) -> str:
    """Only the file system can tell where a path ends, as a folder's name may hold spaces."""
    for start in reversed([found.start() for found in re.finditer(r"""(?<![^\s'"])(/|[A-Za-z]:[/\\])\S""", text)]):
        ends = [end + 1 for end in range(start + 1, len(text)) if text[end] in "/\\" and os.path.isdir(text[start:end])]
        text = text[:start] + text[max(ends, default=start) :]
    return text


def _best(reading: Reading) -> Sql:
    """Half by lift, and half by leverage: by lift alone, a large result would show nothing but rare rules."""
    session, segment = reading.session, segment_of(reading)
    turn = sql("output/report_turn") if reading.stored.segmented else snippet("")
    keys, is_chosen = None, snippet("false")
    for measure in ("lift", _LEVERAGE):
        query = sql(
            "output/report_best",
            rules=reading.main,
            segment=segment,
            measure=snippet(measure),
            is_new=snippet("NOT $is_chosen", is_chosen=is_chosen),
            turn=turn,
            most=MOST_RULES // 2,
        )
        keys = session.append(keys, "best", query)
        is_chosen = sql("output/report_is_chosen", keys=keys, segment=segment)
    return snippet("(FROM $rules WHERE $is_chosen)", rules=reading.main, is_chosen=is_chosen)


def _rules(reading: Reading, shown: Sql) -> list[dict[str, Any]]:
    rules = labelled(reading, snippet("FROM $shown", shown=shown))
    columns = [Column.of(name, kind) for name, kind in reading.session.columns(rules).items() if name != "segment"]
    sides = [snippet("$text AS $name", text=each.as_text, name=each.value) for each in columns if each.is_list]
    query = sql("output/report_rules", rules=rules, segment_text=_segment_text(reading), sides=sides)
    names = list(reading.session.columns(query))
    return [dict(zip(names, row, strict=True)) for row in reading.session.run(query)]


def _add_amounts(reading: Reading, rules: list[dict[str, Any]], table: Table) -> None:
    query = snippet(
        "SELECT $segment, CAST(rule_id AS VARCHAR), [$amounts] FROM $table",
        segment=_segment_text(reading),
        amounts=[snippet("CAST($name AS DOUBLE)", name=identifier(name)) for name in AMOUNTS],
        table=table,
    )
    found = {(segment, rule_id): amounts for segment, rule_id, amounts in reading.session.run(query)}
    for rule in rules:
        amounts = found.get((rule["segment"], rule["id"]), [None] * len(AMOUNTS))
        for name, amount in zip(AMOUNTS, amounts, strict=True):
            rule[name] = amount if amount is not None and math.isfinite(amount) else None


def _segments(reading: Reading) -> list[dict[str, Any]]:
    if not reading.stored.segmented:
        return []
    query = snippet(
        "SELECT $name, baskets FROM $run ORDER BY $segment ASC NULLS LAST",
        name=_segment_text(reading),
        run=reading.run,
        segment=segment_of(reading),
    )
    return [{"name": name, "baskets": baskets} for name, baskets in reading.session.run(query)]


def _settings(stored: Stored) -> list[tuple[str, str]]:
    """The thresholds, and every other option that was set and bears on the result."""
    options = dict(stored.options)
    if options["min_support"] is None and options["min_count"] is None:
        options |= {"min_support": DEFAULT_SUPPORT, "min_count": DEFAULT_MIN_COUNT}
    defaults = {option.name: option.default for option in fields(Options) if option.name != "min_confidence"}
    return [
        (name, ", ".join(value) if isinstance(value, list) else str(value))
        for name, value in options.items()
        if value not in (defaults.get(name), [])
        and name not in _HAVE_NO_BEARING
        and (name, value) != ("shape", "lines")
    ]


def _segment_text(reading: Reading) -> Sql:
    return types.as_text(segment_of(reading), reading.segment_type)

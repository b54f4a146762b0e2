"""What the report shows, as plain values for the page's scripts."""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

from sqlrules.apply import evaluate
from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.rules import number_rules
from sqlrules.counting.baskets import WantedItems, number_baskets
from sqlrules.db import build, types
from sqlrules.db.render import Query, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Session
from sqlrules.errors import SqlRulesError
from sqlrules.output.names import distinct_names
from sqlrules.output.report import provenance
from sqlrules.output.report.mined_baskets import MinedBaskets, if_as_mined, read_again
from sqlrules.output.report.selection import Selection, select
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/report/contents")

ByColumn: TypeAlias = dict[str, list[Any]]

AMOUNTS = ("antecedent_amount", "consequent_amount", "antecedent_total", "consequent_total", "missed_amount")
_FURTHER_COLUMNS = ("consequent_count", "customers", "score")


@dataclass
class PageContents:
    """The values that the page is given."""

    report: dict[str, Any]  # This part is small, and holds all of the user's text.
    tables: dict[str, ByColumn]  # This part is large, and holds only numbers.


def gather(result: OpenResult, request: BasketRequest, verbatim: bool, lines: Lines | None = None) -> PageContents:
    """Collect the page's values. Themes and revenue need the baskets, so those are read, unless they are `lines`."""
    selection = select(result)
    contents = PageContents(_description(result, selection, verbatim), _tables(result, selection))
    priced = mined = None
    if lines or request.amount or request.source is not None or request.overrides:
        # Another source need not have the run's column of buyers.
        lines = lines or read_baskets(result, request, of_basket={"customer"} if request.source is None else ())
        mined = if_as_mined(result, selection, lines)
        if request.amount:
            priced = lines
            contents.report["revenue"] = provenance.revenue(request, lines, mined is not None, verbatim)
            contents.tables["rules"] |= _amounts(result, selection, lines)
        elif not mined:
            raise SqlRulesError(
                "These are not the baskets that were mined, so they serve only for revenue. Give amount."
            )
    if mined := mined or read_again(result, selection):
        _add_themes_and_chance(contents, result, selection, mined, priced)
    return contents


def _description(result: OpenResult, selection: Selection, verbatim: bool) -> dict[str, Any]:
    stored, segments = result.stored, result.session.run(SQL.query("segment_list", segments=selection.segments))
    return {
        "name": stored.name,
        "source": provenance.source_name(stored.run.source, verbatim),
        "minedAt": f"{stored.run.finished_at:%Y-%m-%d %H:%M} UTC",
        "settings": provenance.settings(result, verbatim),
        "isFiltered": bool(result.filters),
        "baskets": sum(baskets for _, baskets in segments),
        "total": result.count("rules"),
        "segmentColumn": provenance.segment_name(stored.run.options["segment"], verbatim),
        "segments": [{"name": name, "baskets": baskets} for name, baskets in segments],
        "products": _products(result, selection),
        "themes": None,  # None means that themes have not been looked for.
        "revenue": None,
    }


def _products(result: OpenResult, selection: Selection) -> list[dict[str, str]]:
    session = result.session
    labels = {item: item for (item,) in session.run(SQL.query("product_list", items=selection.items))}
    if result.labels:
        query = SQL.query(
            "product_labels",
            items=selection.items,
            segments=selection.segments,
            labels=result.labels,
            segment=result.segment,
            item=types.exact(snippet("item"), result.item_type),
        )
        labels |= dict(session.run(query))
    return [{"item": item, "name": name} for item, name in distinct_names(labels).items()]


def _tables(result: OpenResult, selection: Selection) -> dict[str, ByColumn]:
    session = result.session
    further = [identifier(name) for name in _FURTHER_COLUMNS if name in result.own_columns]
    queries = {
        "rules": SQL.query("rule_columns", rules=selection.rules, members=selection.members, further=further),
        "rulesByProduct": SQL.query("rules_by_product", items=selection.items),
        "rulesByConfidence": SQL.query("rules_by_confidence", rules=selection.all_rules),
    }
    tables = {name: _by_column(session, query) for name, query in queries.items()}
    if "adjusted_lift" in result.own_columns:
        tables["rules"] |= _adjusted_lifts(session, selection.rules)
    return tables


def _amounts(result: OpenResult, selection: Selection, lines: Lines) -> ByColumn:
    evaluation = result.session.table(evaluate.recount(result, lines, number_rules(result, selection.rules, lines)))
    query = SQL.query("amount_columns", rules=selection.rules, evaluation=evaluation, amounts=build.array(AMOUNTS))
    return _by_column(result.session, query)


def _add_themes_and_chance(
    contents: PageContents, result: OpenResult, selection: Selection, mined: MinedBaskets, priced: Lines | None
) -> None:
    contents.report["themes"] = []
    if not selection.items.rows:
        return
    from sqlrules.output.report.against_chance import PageAgainstChance  # NumPy is slow to import

    against_chance = PageAgainstChance(result, selection, mined)
    if "adjusted_lift" not in result.own_columns:
        contents.tables["rules"] |= _adjusted_lifts(result.session, against_chance.expected_counts())
    if members := against_chance.theme_members():
        contents.report["themes"] = _themes(result, selection, members, priced)


def _themes(result: OpenResult, selection: Selection, members: Table, priced: Lines | None) -> list[dict[str, Any]]:
    from sqlrules.findings.themes import member_amounts  # NumPy is slow to import

    session, by_member = result.session, SQL.query("no_member_amounts")
    if priced:
        wanted = WantedItems(members, selection.segments, result.item_type, result.segment_type)
        read = number_baskets(session, priced, wanted)
        by_member = member_amounts(
            SQL.query("priced_member_lines", members=members, items=read.items, lines=read.lines, baskets=read.baskets)
        )
    themes = session.run(SQL.query("theme_list", members=members, amounts=by_member))
    return [
        {
            "segment": segment,
            "products": products,
            "adjustedLift": lift,
            "baskets": baskets,
            "revenue": _money(amount),
            "revenues": list(map(_money, amounts)),
        }
        for segment, products, lift, baskets, amount, amounts in themes
    ]


def _money(amount: float) -> float | None:
    return round(amount, 2) if math.isfinite(amount) else None


def _adjusted_lifts(session: Session, rules: Table) -> ByColumn:
    return _by_column(session, SQL.query("adjusted_lift_column", rules=rules))


def _by_column(session: Session, query: Query) -> ByColumn:
    columns: ByColumn = session.arrow(query).to_pydict()
    return columns

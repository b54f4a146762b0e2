"""Give the items of a result's rules and of some baskets the same integer ids, so that the two can be matched."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlrules.counting.baskets import NumberedBaskets, WantedItems, number_baskets
from sqlrules.counting.trie import Trie, build_trie
from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import counted
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/rules")

_OPTIONS_WORTH_TELLING = ("where", "max_basket_size", "weight")
_FEW_BASKETS = 10_000


@dataclass(frozen=True)
class NumberedRules:
    """Rules and baskets whose items share one numbering."""

    rules: Scratch  # Columns: rule_no, segment_no, segment, and those of the stored rules.
    ids: Scratch  # Each item of each rule has a row. Columns: rule_no, is_consequent, priority, id.
    wanted: WantedItems
    baskets: NumberedBaskets


def number_rules(result: OpenResult, chosen: Relation, lines: Lines) -> NumberedRules:
    """Number some rules of a result, and the baskets. A basket of a segment that was not mined meets no rule."""
    rules = rules_in_segments(result, chosen)
    wanted, baskets = _number_baskets(result, rules, lines)
    return NumberedRules(*number_in_order(result, rules, baskets.items), wanted, baskets)


def number_applicable_rules(
    result: OpenResult, chosen: Relation, lines: Lines, best_first: Sql | None = None
) -> NumberedRules:
    """Number rules and baskets like `number_rules`, but skip most rules whose antecedent no basket holds.

    Rules are skipped only if the baskets are few, since many baskets meet nearly every rule.
    """
    rules: Relation = rules_in_segments(result, chosen)
    wanted, baskets = _number_baskets(result, rules, lines)
    if baskets.baskets.rows <= _FEW_BASKETS:
        rules = SQL.query(
            "applicable_rules", rules=rules, item=_exact_item(result), lines=baskets.lines, items=baskets.items
        )
    return NumberedRules(*number_in_order(result, rules, baskets.items, best_first), wanted, baskets)


def mined_segments(result: OpenResult) -> Query:
    """Return the query of the run's segments. Columns: segment_no, segment."""
    return SQL.query("mined_segments", run=result.run, segment=result.segment)


def rules_in_segments(result: OpenResult, chosen: Relation) -> Table:
    """Return a view of the chosen rules with `segment_no`, and with `segment` and `score`, which may be NULL."""
    query = SQL.query(
        "rules_in_segments",
        rules=chosen,
        columns=[identifier(name) for name in result.own_columns if name not in ("segment", "score")],
        segment=result.segment,
        score=snippet("score") if "score" in result.own_columns else None,
        segments=mined_segments(result),
    )
    return result.session.view(query)


def number_in_order(
    result: OpenResult, rules: Relation, items: Table, best_first: Sql | None = None
) -> tuple[Scratch, Scratch]:
    """Number the rules, in the order `best_first` if it is given, and return the `rules` and `ids` of `NumberedRules`.

    `items` has the columns id, segment_no and item.
    """
    order = snippet("ORDER BY $keys", keys=best_first) if best_first else snippet("")
    numbered = result.session.table(SQL.query("numbered_rules", rules=rules, order=order))
    rule_items = SQL.query("rule_items", rules=numbered, item=_exact_item(result))
    return numbered, result.session.table(SQL.query("rule_ids", rule_items=rule_items, items=items))


def index_rules(
    session: Session, rule_ids: Table, *parts: Literal["antecedent", "consequent", "whole"]
) -> tuple[Trie, Scratch]:
    """Build a trie of the given parts of each rule, and a table of the nodes at which those parts end.

    The table has the columns rule_no, antecedent_node, consequent_node and whole_node.
    """
    trie = build_trie(session, SQL.query("members", rule_ids=rule_ids, parts=build.array(parts)))
    return trie, session.table(SQL.query("rule_nodes", ends=trie.ends))


def _number_baskets(result: OpenResult, rules: Relation, lines: Lines) -> tuple[WantedItems, NumberedBaskets]:
    session, items = result.session, SQL.query("wanted_items", rules=rules, item=_exact_item(result))
    wanted = WantedItems(items, mined_segments(result), result.item_type, result.segment_type)
    baskets = number_baskets(session, lines, wanted)
    used = _what_was_used(result, lines, session.count(rules), baskets)
    session.note(" ".join([used, *_what_was_not(session, lines, baskets)]))
    return wanted, baskets


def _exact_item(result: OpenResult) -> Sql:
    return types.exact(snippet("item"), result.item_type)


def _what_was_used(result: OpenResult, lines: Lines, rules: int, baskets: NumberedBaskets) -> str:
    """Say which rules, source and options were used, since the call does not show what it inherited from the run."""
    narrowed = f" where {' and '.join(result.filters)}" if result.filters else ""
    used = [f"{name}: {value}" for name in _OPTIONS_WORTH_TELLING if (value := getattr(lines.options, name))]
    used += [] if lines.options.where else ["all rows"]
    source = " ".join(lines.description.split())
    applied = f"{counted(rules, 'rules')}{narrowed} to {counted(baskets.total, 'baskets')}"
    return f"Applied {applied} of {source} ({'; '.join(used)})."


def _what_was_not(session: Session, lines: Lines, baskets: NumberedBaskets) -> Iterator[str]:
    """Yield a sentence for each thing that went unused: keyless rows, segments without rules, and absent items."""
    if skipped := session.count(build.select("skipped_rows", lines.rows, where=snippet("basket IS NULL"))):
        yield f"Skipped {counted(skipped, 'rows')} without a basket key."
    if baskets.in_unknown_segments:
        unmined = baskets.in_unknown_segments
        yield f"Segments that were not mined, and so have no rules, hold {unmined:,} of the baskets."
    if baskets.absent_items:
        yield f"The baskets lack {baskets.absent_items:,} of the rules' items altogether."

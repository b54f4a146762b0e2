"""A result's rules and some baskets, with one numbering of the items for both."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sqlrules.counting.baskets import NumberedBaskets, WantedItems, number_baskets
from sqlrules.counting.trie import Trie, build_trie
from sqlrules.db import build, types
from sqlrules.db.render import Relation, SqlFile, identifier, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import counted
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("apply/rules")

_OPTIONS_WORTH_TELLING = ("where", "max_basket_size", "weight")


@dataclass(frozen=True)
class NumberedRules:
    rules: Scratch  # rule_no, segment_no, segment, and the columns of the rules
    ids: Scratch  # rule_no, is_consequent, place, id: one row per item of each rule
    wanted: WantedItems
    baskets: NumberedBaskets


def number_rules(result: OpenResult, chosen: Relation, lines: Lines) -> NumberedRules:
    """Number some rules of a result, and the baskets. A basket of a segment that was not mined meets no rule."""
    session = result.session
    segments = SQL.query("mined_segments", run=result.run, segment=result.segment)
    columns = [identifier(name) for name in result.own_columns if name != "segment"]
    rules = session.table(
        SQL.query("numbered_rules", rules=chosen, columns=columns, segment=result.segment, segments=segments)
    )
    rule_items = SQL.query("rule_items", rules=rules, item=types.exact(snippet("item"), result.item_type))
    wanted = WantedItems(rule_items, segments, result.item_type, result.segment_type)
    baskets = number_baskets(session, lines, wanted)
    ids = session.table(SQL.query("rule_ids", rule_items=rule_items, items=baskets.items))
    session.note(
        " ".join([_what_was_used(result, lines, rules.rows, baskets), *_what_was_not(session, lines, baskets)])
    )
    return NumberedRules(rules, ids, wanted, baskets)


def index_rules(
    session: Session, numbered: NumberedRules, *parts: Literal["antecedent", "consequent", "whole"]
) -> tuple[Trie, Scratch]:
    """A trie of some parts of each rule, and a table of (rule_no, antecedent_node, consequent_node, whole_node)."""
    trie = build_trie(session, SQL.query("members", rule_ids=numbered.ids, parts=build.array(parts)))
    return trie, session.table(SQL.query("rule_nodes", ends=trie.ends))


def _what_was_used(result: OpenResult, lines: Lines, rules: int, baskets: NumberedBaskets) -> str:
    """Some of it was inherited, and so cannot be seen in the call."""
    narrowed = f" where {' and '.join(result.filters)}" if result.filters else ""
    used = [f"{name}: {value}" for name in _OPTIONS_WORTH_TELLING if (value := getattr(lines.options, name))]
    used += [] if lines.options.where else ["all rows"]
    source = " ".join(lines.description.split())
    applied = f"{counted(rules, 'rules')}{narrowed} to {counted(baskets.total, 'baskets')}"
    return f"Applied {applied} of {source} ({'; '.join(used)})."


def _what_was_not(session: Session, lines: Lines, baskets: NumberedBaskets) -> Iterator[str]:
    if skipped := session.count(build.select("skipped_rows", lines.rows, where=snippet("basket IS NULL"))):
        yield f"Skipped {counted(skipped, 'rows')} without a basket key."
    if baskets.in_unknown_segments:
        unmined = baskets.in_unknown_segments
        yield f"Segments that were not mined, and so have no rules, hold {unmined:,} of the baskets."
    if baskets.absent_items:
        yield f"The baskets lack {baskets.absent_items:,} of the rules' items altogether."

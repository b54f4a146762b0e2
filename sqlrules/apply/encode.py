"""Rules and baskets as integers, with one numbering of the items for both."""

from collections.abc import Iterator
from dataclasses import dataclass

from duckdb.sqltypes import VARCHAR, DuckDBPyType

from sqlrules.db import types
from sqlrules.db.render import Sql, Table, array, identifier, snippet, sql
from sqlrules.db.session import Scratch
from sqlrules.errors import SqlRulesError, counted
from sqlrules.sources.item_text import FLOATS
from sqlrules.sources.lines import Lines
from sqlrules.sources.weights import MOST_BASKETS
from sqlrules.store.stored import Reading

_WORTH_TELLING = ("where", "max_basket_size", "weight")


@dataclass(frozen=True)
class Encoded:
    rules: Scratch  # rule_no, segment_no, and the columns of the rules
    parts: Scratch  # rule_no, is_consequent, place, id: one row per item of each rule
    items: Scratch  # id, segment_no, item, key, lines. Ids ascend from the item that has the fewest lines.
    groups: Scratch  # group_no, group_value: one row without `by`
    baskets: Scratch  # basket_no (from 0), segment_no, group_no, basket, weight
    held: Scratch  # basket_no, id, amount: the lines whose item some rule has, by basket, with repeats
    total: int  # N


def encode(reading: Reading, chosen: Table | Sql, lines: Lines) -> Encoded:
    """Number some rules of a result, and the baskets. A basket of a segment that was not mined meets no rule."""
    session = reading.session
    session.report("Reading the baskets")
    segments, of_rule, of_line = _segments(reading, lines)
    rules = session.table("rules", sql("apply/rules", rules=chosen, segments=segments, same_segment=of_rule))
    rule_items = sql("apply/rule_items", rules=rules, item=types.exact(snippet("item"), reading.item_type))
    grouped = "by" in lines.types
    keyed = sql(
        "apply/lines",
        lines=lines.table,
        segment_no=snippet("segment_no" if lines.segmented else "0"),
        segments=snippet(
            "LEFT JOIN $segments AS mined ON $same" if lines.segmented else "", segments=segments, same=of_line
        ),
        key=item_key(reading, lines, snippet("item"), lines.types["item"]),
        group_value=identifier("by") if grouped else None,
        amount=snippet("amount") if "amount" in lines.types else None,
    )
    key = item_key(reading, lines, snippet("item"), reading.item_type)
    items = session.table("items", sql("apply/items", rule_items=rule_items, key=key, lines=keyed))
    parts = session.table("parts", sql("apply/parts", rule_items=rule_items, items=items))
    groups = session.table("groups", sql("apply/groups", lines=keyed) if grouped else sql("apply/one_group"))
    baskets = session.table("baskets", sql("apply/baskets", lines=keyed, groups=groups))
    same_group = snippet("line.group_value IS NOT DISTINCT FROM basket.group_value" if grouped else "true")
    held = session.table("held", sql("apply/held", lines=keyed, items=items, baskets=baskets, same_group=same_group))
    total, *left_out = session.row(sql("apply/totals", baskets=baskets, items=items, rows=lines.rows))
    if total > MOST_BASKETS:
        raise SqlRulesError(f"The weights add up to more than {MOST_BASKETS:,} baskets. Scale them down.")
    session.note(" ".join([_what_was_used(reading, lines, rules.rows, total), *_what_was_not(*left_out)]))
    return Encoded(rules, parts, items, groups, baskets, held, total)


def item_key(reading: Reading, lines: Lines, item: Sql, kind: DuckDBPyType) -> Sql:
    """What an item of the baskets and an item of the rules must share to be the same."""
    key = _converted(item, kind, reading.item_type)
    if reading.item_type != VARCHAR:
        return key
    options = lines.options
    if lines.types["item"].id in FLOATS:  # the number 39 meets both the text 39 and the text 39.0
        key = snippet(r"regexp_replace($key, '\.0$$', '')", key=key)
    if options.ignore_case:
        key = snippet("lower($key)", key=key)
    elif options.shape == "wide" or options.levels:
        is_column = snippet(
            "list_contains($names, lower(split_part($key, '=', 1)))",
            key=key,
            names=array(name.lower() for name in options.levels),
        )
        key = sql("apply/caseless_column", key=key, is_column=options.shape == "wide" or is_column)
    return types.exact(key, VARCHAR)


def same_segment(reading: Reading, lines: Lines, segment: Sql, mined: Sql) -> Sql:
    """Whether a segment of the baskets is one of the rules. A value that cannot be converted is not the NULL one."""
    if not lines.segmented:
        return snippet("true")
    return snippet(
        "($segment IS NULL) = ($mined IS NULL) AND $converted IS NOT DISTINCT FROM $exact",
        segment=segment,
        mined=mined,
        converted=_converted(segment, lines.types["segment"], reading.segment_type),
        exact=types.exact(mined, reading.segment_type),
    )


def _segments(reading: Reading, lines: Lines) -> tuple[Sql, Sql, Sql]:
    """The mined segments, numbered, and how a rule and a line each find theirs."""
    if not lines.segmented:
        return snippet("(SELECT 0 AS segment_no)"), snippet("true"), snippet("true")
    kind = reading.segment_type
    segments = sql("apply/segments", run=reading.run, segment=types.exact(snippet("segment"), kind))
    of_rule = snippet("$own IS NOT DISTINCT FROM mined.segment", own=types.exact(snippet("rule.segment"), kind))
    return segments, of_rule, same_segment(reading, lines, snippet("line.segment"), snippet("mined.segment"))


def _converted(value: Sql, kind: DuckDBPyType, wanted: DuckDBPyType) -> Sql:
    """A value in the type that the rules have, such as a text file's '39' as a BIGINT, or NULL if it has none."""
    if types.plain(kind) == types.plain(wanted):
        return types.exact(value, kind)
    return types.from_text(types.as_text(value, kind), wanted)


def _what_was_used(reading: Reading, lines: Lines, rules: int, total: int) -> str:
    """Some of it was inherited, and so cannot be seen in the call."""
    narrowed = f" where {' and '.join(reading.filters)}" if reading.filters else ""
    used = [f"{name}: {value}" for name in _WORTH_TELLING if (value := getattr(lines.options, name))]
    used += [] if lines.options.where else ["all rows"]
    source = " ".join(lines.description.split())
    return (
        f"Applied {counted(rules, 'rules')}{narrowed} to {counted(total, 'baskets')} of {source} ({'; '.join(used)})."
    )


def _what_was_not(unmined: int, absent: int, skipped: int) -> Iterator[str]:
    if skipped:
        yield f"Skipped {counted(skipped, 'rows')} without a basket key."
    if unmined:
        yield f"Segments that were not mined, and so have no rules, hold {unmined:,} of the baskets."
    if absent:
        yield f"The baskets lack {absent:,} of the rules' items altogether."

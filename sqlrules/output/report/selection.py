"""What a report is about: its segments, products and rules. Of too many rules, it takes the best of each product."""

from dataclasses import dataclass

from duckdb.sqltypes import VARCHAR

from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, SqlFile, snippet
from sqlrules.db.session import Scratch
from sqlrules.output.excerpt import evidence, own_rows, segments_with_rules
from sqlrules.store.stored import OpenResult

SQL = SqlFile("output/report/selection")

MOST_RULES = 250_000


@dataclass(frozen=True)
class Selection:
    """The tables of the segments, products and rules that the page shows."""

    segments: Scratch  # Columns: segment_no, segment, name, baskets.
    items: Scratch  # Columns: product_no, text, segment_no, item, on_left, on_right.
    rules: Scratch  # Columns: rule_no, segment_no, and those of the rules.
    members: Scratch  # Columns: rule_no, segment_no, is_consequent, product_no.
    all_rules: Query  # These include the rules that did not fit on the page.


def select(result: OpenResult) -> Selection:
    """Choose and number the segments, products and rules of a result's page."""
    session = result.session
    session.report("Choosing the rules")
    total, segments = result.count("rules"), _segments(result)
    merit = snippet("score") if "score" in result.own_columns else evidence(result)
    all_rules = SQL.query("all_rules", rules=own_rows(result), segments=segments, merit=merit)
    items = _items(result, segments, all_rules)
    fitting = all_rules if total <= MOST_RULES else _best(result, all_rules, items)
    rules = session.table(SQL.query("page_rules", rules=fitting))
    members = session.table(SQL.query("page_members", members=_members(result, rules), items=items))
    return Selection(segments, items, rules, members, all_rules)


def _segments(result: OpenResult) -> Scratch:
    """Number the page's segments. Under a filter, those without a kept rule are left out."""
    segments = segments_with_rules(result) if result.filters and result.stored.segmented else result.run
    name = types.as_text(result.segment, result.segment_type)
    return result.session.table(SQL.query("page_segments", segments=segments, segment=result.segment, name=name))


def _items(result: OpenResult, segments: Scratch, rules: Query) -> Scratch:
    """Number the items of the rules. Without a filter, add the frequent items that are in no rule."""
    members, itemsets = _members(result, rules), result.stored.table("itemsets")
    if itemsets and not result.filters:
        item = types.exact(snippet("items[1]"), result.item_type)
        further = SQL.query("frequent_items", itemsets=itemsets, segments=segments, segment=result.segment, item=item)
    else:
        further = build.select("no_further_items", members, where=snippet("false"))
    text = types.exact(types.as_text(snippet("item"), result.item_type), VARCHAR)
    return result.session.table(SQL.query("page_items", members=members, further=further, text=text))


def _best(result: OpenResult, rules: Query, items: Scratch) -> Query:
    """Choose the rules that fit on the page.

    Up to half are each item's own best, a quarter are the most confident, and the rest are the shortest.
    """
    session, half = result.session, MOST_RULES // 2
    for_each_side = max(1, half // items.rows)  # Most rules are among the best of several items.
    chosen = session.table(
        SQL.query("best_of_each_item", members=_members(result, rules), each=for_each_side, most=half)
    )

    def with_more(chosen: Scratch, order: str, most: int) -> Scratch:
        more = SQL.query("best_of_the_rest", rules=rules, chosen=chosen, order=snippet(order), most=most)
        return session.append(chosen, more)

    chosen = with_more(chosen, "confidence DESC, length ASC", MOST_RULES // 4)
    chosen = with_more(chosen, "length ASC", MOST_RULES - chosen.rows)
    return SQL.query("chosen_rules", rules=rules, chosen=chosen)


def _members(result: OpenResult, rules: Relation) -> Query:
    return SQL.query("rule_members", rules=rules, item=types.exact(snippet("item"), result.item_type))

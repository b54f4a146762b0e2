"""`recommend` and `recommend_all`: what to offer one cart, and what to offer every basket."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from duckdb.sqltypes import VARCHAR

from sqlrules import checks
from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.rules import index_rules, number_rules
from sqlrules.counting.matching import match
from sqlrules.db import build, types
from sqlrules.db.render import Query, Relation, Sql, SqlFile, snippet
from sqlrules.db.user_sql import nearest_items
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import OFFER_RANKINGS
from sqlrules.store import kinds, macro
from sqlrules.store.stored import OpenResult

if TYPE_CHECKING:
    import pyarrow as pa

SQL = SqlFile("apply/recommend")

EVERY_SEGMENT: Any = ...  # as None is one of them
_MOST_NOTES = 5


@dataclass(frozen=True)
class OfferOptions:
    n: int
    rank_by: str

    @classmethod
    def of(cls, n: int, rank_by: str) -> Self:
        return cls(checks.whole("n", n), checks.one_of(*OFFER_RANKINGS)("rank_by", rank_by))

    def check_fit_for(self, result: OpenResult) -> None:
        if self.rank_by == "adjusted_lift" and "adjusted_lift" not in result.session.columns(result.rules):
            raise SqlRulesError("These rules have no adjusted_lift. Mine them with max_p or rank_by='adjusted_lift'.")


def spellings(cart: object) -> list[tuple[str, ...]]:
    """Each item as text. A frame's 39.0 is also 39, as rules that were mined from a file have it."""
    return [
        checks.items("cart", [item, int(item)] if isinstance(item, float) and item.is_integer() else [item])
        for item in checks.several(cart)
    ]


def for_cart(result: OpenResult, cart: Sequence[tuple[str, ...]], options: OfferOptions, segment: object) -> "pa.Table":
    options.check_fit_for(result)
    rules = _of_segment(result, segment)
    items = typed = types.read_as([text for item in cart for text in item], result.item_type)
    if _ignores_case(result):
        items = SQL.query("with_spellings", cart=items, itemsets=result.stored.table("itemsets"))
    if levels := result.stored.table("levels"):
        items = SQL.query("with_ancestors", cart=items, levels=levels, item=_comparable_item(result))
    is_wanted = snippet("rank <= $n", n=options.n)
    query = macro.recommendation(
        macro.offers(rules, SQL.expression("cart_list", cart=items)), is_wanted, options.rank_by
    )
    offers = result.session.arrow(result.labelled(query, kinds.RECOMMENDATIONS.main.item_columns))
    _explain_cart(result, cart, typed, offers.num_rows)
    return offers


def for_all(result: OpenResult, request: BasketRequest, to: Destination, options: OfferOptions) -> Query:
    options.check_fit_for(result)
    session = result.session
    numbered = number_rules(result, result.rules, read_baskets(result, request))
    rules, baskets = numbered.rules, numbered.baskets
    trie, rule_nodes = index_rules(session, numbered, "antecedent")
    best_first = macro.best_rule_first(macro.measure(options.rank_by, snippet("NULL")))
    offers = session.table(
        SQL.query("offers", rules=rules, rule_ids=numbered.ids, rule_nodes=rule_nodes, best_first=best_first)
    )
    of_chunks = (
        SQL.query("best_offers", hits=chunk.hits, lines=chunk.lines, offers=offers, n=options.n)
        for chunk in match(session, baskets, trie)
    )
    best = to.collect(session, of_chunks)
    return SQL.query(
        "recommendations", best_offers=best, offers=offers, baskets=baskets.baskets, items=baskets.items, rules=rules
    )


def _of_segment(result: OpenResult, segment: object) -> Relation:
    rules, session = result.rules, result.session
    if segment is EVERY_SEGMENT or (segment is None and not result.stored.segmented):
        return rules
    if not result.stored.segmented:
        raise SqlRulesError("These rules were not mined by segment, so leave segment out.")
    typed = types.read_as([checks.as_typed(segment)], result.segment_type).named("typed_segment")
    condition = "$own IS NULL" if segment is None else "$own = (SELECT item FROM $typed)"
    is_chosen = snippet(condition, own=result.segment, typed=typed)
    if not session.count(build.select("chosen_segment", result.run, where=is_chosen)):
        known = listing(name for (name,) in session.run(SQL.query("segment_names", run=result.run)))
        raise SqlRulesError(f"The segment {segment!r} was not mined. The segments are {known}.")
    return build.select("segment_rules", rules, where=is_chosen)


def _explain_cart(result: OpenResult, cart: Sequence[tuple[str, ...]], typed: Query, offers: int) -> None:
    """Tell an item that the data never had from one that has no rule."""
    session = result.session
    if "catalogue" not in result.stored.columns["run"]:  # format 1 does not record it
        if cart and not offers:
            session.note("No rule applies to the cart. Its items may be misspelt, or too rare to have a rule.")
        return
    catalogue = SQL.query("catalogue", run=result.run)
    query = SQL.query("known_items", cart=typed, catalogue=catalogue, item=_comparable_item(result))
    known = {text for (text,) in session.run(query)}
    for unknown in [item[0] for item in cart if known.isdisjoint(item)][:_MOST_NOTES]:
        session.note(f"The item {unknown!r} is not in the mined data.{nearest_items(session, catalogue, unknown)}")
    if known and not offers:
        session.note(f"The mined data has {listing(sorted(known))}, but no rule offers anything more for that.")


def _ignores_case(result: OpenResult) -> bool:
    return bool(result.stored.run.options["ignore_case"]) and result.item_type == VARCHAR


def _comparable_item(result: OpenResult) -> Sql:
    return types.exact(snippet("lower(item)" if _ignores_case(result) else "item"), result.item_type)

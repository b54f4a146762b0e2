"""`recommend`: what to offer one cart. It runs the query of the stored macro."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sqlrules import checks
from sqlrules.db import build, types
from sqlrules.db.render import Query, Sql, SqlFile, identifier, snippet
from sqlrules.db.user_sql import nearest_items
from sqlrules.errors import listing
from sqlrules.recommending.assortment import Assortment
from sqlrules.recommending.offering import EVERY_SEGMENT, OfferOptions, unknown_segment
from sqlrules.recommending.query import offers_for_cart, recommendation
from sqlrules.store import kinds
from sqlrules.store.stored import OpenResult

if TYPE_CHECKING:
    import pyarrow as pa

SQL = SqlFile("recommending/recommend")

_MOST_NOTES = 5


def recommend(
    result: OpenResult, cart: Sequence[tuple[str, ...]], options: OfferOptions, segment: object
) -> "pa.Table":
    """Return the best offers for a cart, in which each item is given as a tuple of its possible spellings."""
    all_rules, in_segment = result.rules, _in_segment(result, segment)
    rules = build.select("chosen_rules", all_rules, map(identifier, result.own_columns), in_segment)
    assortment, typed = Assortment(result, options.only), types.read_as(sum(cart, ()), result.item_type)
    items = _held_items(assortment, typed)

    offers = offers_for_cart(rules, SQL.expression("cart_list", cart=items))
    offers = SQL.query("allowed_offers", offers=offers, is_allowed=assortment.allows)
    if options.fill:
        offers = SQL.query(
            "with_best_sellers",
            offers=offers,
            best_sellers=assortment.best_sellers,
            columns=snippet("segment, item, place" if result.stored.segmented else "item, place"),
            in_segment=in_segment,
            cart=items,
            n=options.n,
        )
    best = recommendation(offers, snippet("rank <= $n", n=options.n), options.rank_by)
    answer = result.session.arrow(result.labelled(best, kinds.RECOMMENDATIONS.main.item_columns))
    _explain_cart(assortment, cart, typed, answer.num_rows)
    return answer


def _held_items(assortment: Assortment, items: Query) -> Query:
    """Return the cart's items together with their mined spellings and their ancestors."""
    if assortment.ignores_case:
        items = SQL.query("with_spellings", cart=items, catalogue=assortment.catalogue)
    if levels := assortment.result.stored.table("levels"):
        items = SQL.query("with_ancestors", cart=items, levels=levels, item=assortment.comparable)
    return items


def _in_segment(result: OpenResult, segment: object) -> Sql:
    """Return the condition that a row is in the wanted segment. Refuse a segment that was not mined."""
    if segment is EVERY_SEGMENT or (segment is None and not result.stored.segmented):
        return snippet("true")
    if not result.stored.segmented:
        raise unknown_segment(segment, None)
    typed = types.read_as([checks.as_typed(segment)], result.segment_type).named("typed_segment")
    condition = "$own IS NULL" if segment is None else "$own = (SELECT item FROM $typed)"
    is_chosen = snippet(condition, own=result.segment, typed=typed)
    if not result.session.count(build.select("chosen_segment", result.run, where=is_chosen)):
        names = result.session.run(SQL.query("segment_names", run=result.run))
        raise unknown_segment(segment, [name for (name,) in names])
    return is_chosen


def _explain_cart(assortment: Assortment, cart: Sequence[tuple[str, ...]], typed: Query, offers: int) -> None:
    """Add notes that name the cart's unknown items, or say that its known items have no rule to offer from."""
    session = assortment.result.session
    if not assortment.is_complete:
        if cart and not offers:
            session.note("No rule applies to the cart. Its items may be misspelt, or too rare to have a rule.")
        return
    catalogue = SQL.query("mined_items", run=assortment.result.run)
    query = SQL.query("known_items", cart=typed, catalogue=catalogue, item=assortment.comparable)
    known = {text for (text,) in session.run(query)}
    for unknown in [item[0] for item in cart if known.isdisjoint(item)][:_MOST_NOTES]:
        advice = _items_labelled(assortment.result, unknown) or nearest_items(session, catalogue, unknown)
        session.note(f"The item {unknown!r} is not in the mined data.{advice}")
    if known and not offers:
        what = "more for that" if assortment.only is None else "that `only` allows"
        session.note(f"The mined data has {listing(sorted(known))}, but no rule offers anything {what}.")


def _items_labelled(result: OpenResult, text: str) -> str:
    """Return a sentence that names the items whose label is `text`, or an empty text if there are none."""
    if not result.labels:
        return ""
    items = [item for (item,) in result.session.run(SQL.query("items_labelled", labels=result.labels, text=text))]
    return f" It is the label of {listing(items)}, and a cart holds items." if items else ""

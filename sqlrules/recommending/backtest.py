"""`backtest`: hide one item of each basket, recommend from the rest, and see whether it comes back."""

from dataclasses import replace
from functools import partial

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.counting.baskets import in_segments
from sqlrules.db import build, types
from sqlrules.db.render import Query, SqlFile, snippet
from sqlrules.db.session import Scratch, Session
from sqlrules.errors import SqlRulesError
from sqlrules.recommending.offering import OfferOptions
from sqlrules.recommending.recommend_all import BasketOffers
from sqlrules.recommending.unseen import check_unseen
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/backtest")


def backtest(result: OpenResult, request: BasketRequest, _: Destination, options: OfferOptions) -> Query:
    """Return the hit rate, mean reciprocal rank and coverage of the rules and of best sellers, in each segment."""
    session, rules = result.session, result.rules
    lines = read_baskets(result, request)
    check_unseen(result, request, lines)
    hidden, carts = _hide_one_item(session, lines)
    offers = BasketOffers.of(result, rules, carts, options)
    by_rules = None
    for some in offers.by_rules():
        by_rules = session.append(by_rules, some)
    assert by_rules
    if options.fill:
        by_rules = session.append(by_rules, offers.from_best_sellers(after=by_rules))
    no_offers = build.select("no_offers", by_rules, where=snippet("false"))

    wanted = offers.numbered.wanted
    trials = session.table(
        SQL.query(
            "trials",
            hidden=in_segments(hidden, lines, wanted),
            key=offers.key(lines.types["item"]),
            baskets=offers.numbered.baskets.baskets,
        )
    )
    item = types.exact(snippet("item"), result.item_type)
    outcomes_of = partial(SQL.query, "outcomes", trials=trials, item=item, key=offers.key(result.item_type))
    outcomes = session.table(outcomes_of(method="rules", offers=by_rules))
    outcomes = session.append(outcomes, outcomes_of(method="best sellers", offers=offers.from_best_sellers(no_offers)))
    summary = SQL.query(
        "backtest",
        trials=trials,
        outcomes=outcomes,
        item=item,
        catalogue=offers.assortment.catalogue,
        segments=wanted.segments,
    )
    return SQL.query("in_order", rows=session.table(summary))


def _hide_one_item(session: Session, lines: Lines) -> tuple[Scratch, Lines]:
    """Hide one item of each basket that has two or more. Return the hidden items and the remaining lines."""
    product = types.exact(snippet("lineage[1]" if lines.same_row_pairs else "item"), lines.types["item"])
    hidden = session.table(
        SQL.query(
            "hidden_items",
            lines=lines.table,
            product=product,
            basket_text=types.as_text(snippet("basket"), lines.types["basket"]),
            item_text=types.as_text(snippet("product"), lines.types["item"]),
        )
    )
    if not hidden.rows:
        raise SqlRulesError("None of these baskets has two or more items, so there is nothing to test. Check where.")
    return hidden, replace(
        lines, table=session.table(SQL.query("carts", lines=lines.table, product=product, hidden=hidden))
    )

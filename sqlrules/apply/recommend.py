"""`recommend` and `recommend_all`: what to offer one cart, and what to offer every basket."""

from dataclasses import dataclass
from typing import Any, Self

from duckdb.sqltypes import VARCHAR

from sqlrules import checks
from sqlrules.apply.baskets import Request, read_baskets
from sqlrules.apply.delivery import Answer, Destination
from sqlrules.apply.encode import encode
from sqlrules.apply.matching import match
from sqlrules.apply.trie import build_trie
from sqlrules.db import types
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.errors import SqlRulesError, listing
from sqlrules.options import RANKINGS
from sqlrules.store import layout, macro
from sqlrules.store.stored import Reading

EACH: Any = ...  # every segment, as None is one of them

_ABOUT = "The best items that each basket lacks."
_COLUMNS = {
    "basket": "The basket's key.",
    "item": "An item that the basket lacks.",
    "rank": "1 for the basket's best item.",
    "rule_id": "The best rule that offers the item. The confidence and lift are this rule's.",
}


@dataclass(frozen=True)
class Wish:
    n: int
    rank_by: str

    @classmethod
    def of(cls, n: int, rank_by: str) -> Self:
        return cls(checks.whole("n", n), checks.one_of(*RANKINGS)("rank_by", rank_by))


def cart_texts(cart: object) -> tuple[str, ...]:
    """The items as text. A frame's 39.0 is also 39, as rules that were mined from a file have it."""
    items = checks.several(cart)
    return checks.items(
        "cart", [*items, *(int(each) for each in items if isinstance(each, float) and each.is_integer())]
    )


def for_cart(reading: Reading, texts: tuple[str, ...], wish: Wish, segment: object) -> Sql:
    rules = _of_segment(reading, reading.part("rules"), segment)
    place = reading.stored.place
    items = snippet("SELECT item FROM ($typed)", typed=types.read_as(texts, reading.item_type))
    if reading.stored.options["ignore_case"] and reading.item_type == VARCHAR:
        items = sql("apply/spellings", cart=items, itemsets=place.table(layout.ITEMSETS))
    if reading.stored.has_levels:
        caseless = snippet("lower" if reading.stored.options["ignore_case"] else "")
        items = sql("apply/with_ancestors", cart=items, levels=place.table(layout.LEVELS), caseless=caseless)
    cart = snippet("(SELECT list(item) FROM ($items) WHERE item IS NOT NULL)", items=items)
    return macro.recommendation(rules, cart, wish.n, wish.rank_by)


def for_all(reading: Reading, request: Request, wish: Wish, to: Destination) -> Answer:
    session, lines = reading.session, read_baskets(reading, request)
    encoded = encode(reading, reading.main, lines)
    trie = build_trie(session, encoded, ["antecedent"])
    best_first = sql("store/best_first", rank_by=wish.rank_by)
    offers = session.table(
        "offers", sql("apply/offers", rules=encoded.rules, parts=encoded.parts, ends=trie.ends, best_first=best_first)
    )
    chunks = match(session, encoded, trie)
    found = to.gather(
        session,
        (sql("apply/best_offers", hits=chunk.hits, held=chunk.held, offers=offers, n=wish.n) for chunk in chunks),
    )
    query = sql(
        "apply/recommended",
        segment=reading.segment_column,
        found=found,
        baskets=encoded.baskets,
        offers=offers,
        items=encoded.items,
        rules=encoded.rules,
    )
    return Answer(query, _ABOUT, _COLUMNS)


def _of_segment(reading: Reading, rules: Table | Sql, segment: object) -> Table | Sql:
    if segment is EACH or (segment is None and not reading.stored.segmented):
        return rules
    if not reading.stored.segmented:
        raise SqlRulesError("These rules were not mined by segment, so leave segment out.")
    own = types.exact(snippet("segment"), reading.segment_type)
    typed = types.read_as([checks.as_typed(segment)], reading.segment_type)
    same = snippet("$own IS NULL" if segment is None else "$own = (SELECT item FROM ($typed))", own=own, typed=typed)
    if not reading.session.run(snippet("SELECT 1 FROM $run WHERE $same", run=reading.run, same=same)):
        query = snippet("SELECT CAST(segment AS VARCHAR) FROM $run ORDER BY segment ASC NULLS LAST", run=reading.run)
        known = listing(name for (name,) in reading.session.run(query))
        raise SqlRulesError(f"The segment {segment!r} was not mined. The segments are {known}.")
    return snippet("(FROM $rules WHERE $same)", rules=rules, same=same)

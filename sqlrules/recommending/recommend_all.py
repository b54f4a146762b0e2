"""`recommend_all`: what to offer every basket."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from duckdb.sqltypes import DuckDBPyType

from sqlrules.apply.baskets import BasketRequest, read_baskets
from sqlrules.apply.delivery import Destination
from sqlrules.apply.rules import NumberedRules, index_rules, number_applicable_rules
from sqlrules.counting.keys import item_key
from sqlrules.counting.matching import match
from sqlrules.db import build
from sqlrules.db.render import Query, Relation, Sql, SqlFile, Table, snippet
from sqlrules.db.session import Scratch
from sqlrules.recommending.assortment import Assortment
from sqlrules.recommending.offering import OfferOptions
from sqlrules.recommending.query import best_rule_first, measure
from sqlrules.sources.lines import Lines
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/recommend_all")


def recommend_all(result: OpenResult, request: BasketRequest, to: Destination, options: OfferOptions) -> Query:
    """Return the best offers for each requested basket, in the order of segment, basket and rank."""
    offers = BasketOffers.of(result, result.rules, read_baskets(result, request), options)
    best = to.collect(result.session, offers.by_rules())
    if options.fill:
        best = to.collect(result.session, [offers.from_best_sellers(after=best)], so_far=best)
    numbered = offers.numbered
    return SQL.query(
        "recommendations",
        best_offers=best,
        baskets=numbered.baskets.baskets,
        rules=numbered.rules,
        segments=result.session.table(build.select("segments", numbered.wanted.segments)),
    )


@dataclass(frozen=True)
class BasketOffers:
    """The maker of offers for a set of baskets. Its rows have the columns basket_no, item, rank, rule_no and score."""

    assortment: Assortment
    lines: Lines
    numbered: NumberedRules
    options: OfferOptions

    @classmethod
    def of(cls, result: OpenResult, rules: Table, lines: Lines, options: OfferOptions) -> Self:
        best_first = best_rule_first(measure(options.rank_by, snippet("score")))
        numbered = number_applicable_rules(result, rules, lines, best_first)
        return cls(Assortment(result, options.only), lines, numbered, options)

    def by_rules(self) -> Iterator[Query]:
        """Yield the rules' offers for one batch of baskets at a time. Run each query before asking for the next."""
        from sqlrules.recommending.choosing.many_baskets import OfferChooser  # NumPy is slow to import.

        result, numbered, options = self.assortment.result, self.numbered, self.options
        session, items, is_scored = result.session, numbered.baskets.items, "score" in result.own_columns
        trie, rule_nodes = index_rules(session, numbered.ids, "antecedent")
        allowed = SQL.query("allowed_items", items=items, is_allowed=self.assortment.allows)
        offers = session.arrow(
            SQL.query("offers", rules=numbered.rules, rule_ids=numbered.ids, rule_nodes=rule_nodes, allowed=allowed)
        )
        chooser = OfferChooser.of(offers, trie.nodes.rows, items.rows, options.n, is_scored, options.rank_by == "score")
        for chunk in match(session, numbered.baskets, trie):
            hits, held = session.arrow(chunk.hits), session.arrow(SQL.query("held_items", lines=chunk.lines))
            for some in chooser.choose(hits, held):
                chosen = session.register("chosen", some)
                yield SQL.query("best_offers", chosen=chosen, items=items)
                session.drop(chosen)

    def from_best_sellers(self, after: Relation) -> Query:
        """Return offers of best sellers for the places that the offers in `after` leave empty."""
        return SQL.query(
            "fillers",
            offers=after,
            lines=self.numbered.baskets.all_lines,
            best_sellers=self._best_sellers,
            baskets=self.numbered.baskets.baskets,
            n=self.options.n,
        )

    def key(self, kind: DuckDBPyType) -> Sql:
        """Return the key by which the column `item`, of type `kind`, is matched with the items of the lines."""
        return item_key(snippet("item"), kind, self.assortment.result.item_type, self.lines)

    @cached_property
    def _best_sellers(self) -> Scratch:
        result = self.assortment.result
        return result.session.table(
            SQL.query(
                "keyed_best_sellers",
                best_sellers=self.assortment.best_sellers,
                segments=self.numbered.wanted.segments,
                key=self.key(result.item_type),
            )
        )

"""Reading a result into memory, with items as ids from 1, and antecedents as the nodes of a trie."""

from typing import Any

import numpy as np
from duckdb.sqltypes import DuckDBPyType
from numpy.typing import NDArray

from sqlrules import checks
from sqlrules.apply.rules import index_rules, mined_segments, number_in_order, rules_in_segments
from sqlrules.db import build, types
from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import Query, SqlFile, Table, snippet
from sqlrules.db.session import Session
from sqlrules.recommending.assortment import Assortment
from sqlrules.recommending.choosing.best_offers import records
from sqlrules.recommending.choosing.one_cart import EDGE, PARENT_SHIFT, ROOT
from sqlrules.recommending.offering import rankings
from sqlrules.recommending.query import best_rule_first, measure
from sqlrules.recommending.serving.lookup import Lookup
from sqlrules.recommending.serving.offer import OFFER_COLUMNS
from sqlrules.recommending.serving.recommender import RULE, MinedSegment, Recommender
from sqlrules.recommending.serving.values import python_values
from sqlrules.store.stored import OpenResult

SQL = SqlFile("recommending/serving")


def load_recommender(result: OpenResult, only: object) -> Recommender:
    """Read a result's rules and items into a `Recommender` that offers only what `only` allows."""
    session, chosen, assortment = result.session, rules_in_segments(result, result.rules), Assortment(result, only)
    items = session.table(
        SQL.query(
            "known_items",
            catalogue=assortment.catalogue,
            best_sellers=assortment.best_sellers,
            segments=mined_segments(result),
            is_allowed=assortment.allows,
        )
    )
    rules, rule_ids = number_in_order(result, chosen, items, best_rule_first(snippet("lift")))
    antecedents, rule_nodes = index_rules(session, rule_ids, "antecedent")
    names = rankings(result.own_columns)
    measures = [build.aliased(measure(name, snippet("score")), name) for name in names]
    offers = _arrays(
        session,
        SQL.query("offers", rules=rules, rule_ids=rule_ids, rule_nodes=rule_nodes, items=items, measures=measures),
    )
    edges = _arrays(session, SQL.query("edges", edges=antecedents.edges, root=ROOT, shift=PARENT_SHIFT))
    edges["first_offer"], edges["end_offer"] = np.searchsorted(offers["node"], [edges["node"], edges["node"] + 1])

    described = session.arrow(result.labelled(SQL.query("items_by_id", items=items), {"item": "label"}))
    values = python_values(described["item"], described["text"], result.item_type)
    labels = described["label"].to_pylist() if result.labels else [None] * items.rows
    is_lacking = {"segment": not result.stored.segmented, "label": not result.labels, "score": "score" not in names}
    recommender = Recommender(
        tuple(name for name in OFFER_COLUMNS if not is_lacking.get(name)),
        *_segments(assortment, items, values),
        [(None, None), *zip(values, labels, strict=True)],
        records(EDGE, edges),
        records(RULE, offers),
        {name: offers[name] for name in names},
        offers["tie_break"],
    )
    recommender.recommend([])  # Load the kernel now, so that the first customer does not wait for it.
    return recommender


def _segments(assortment: Assortment, items: Table, values: list[Any]) -> tuple[list[MinedSegment], Lookup | None]:
    """Return each segment with its items, and the lookup of a segment's number, which is None without segments.

    `values` holds the items in the order of their ids.
    """
    result = assortment.result
    session, numbers, segments = result.session, _lookup(result.segment_type), list[MinedSegment]()
    mined, texts = session.arrow(SQL.query("segments", segments=mined_segments(result))).columns
    for value, text in zip(python_values(mined, texts, result.segment_type), texts.to_pylist(), strict=True):
        numbers.add([] if value is None else [text, checks.as_typed(value)], [len(segments)])
        ids = _lookup(result.item_type, assortment.ignores_case)
        lineages = _lookup(result.item_type, assortment.ignores_case) if result.stored.table("levels") else ids
        segments.append(MinedSegment(value, ids, lineages, []))

    for segment_no, own, text, sells in session.run(SQL.query("best_sellers_first", items=items)):
        segments[segment_no].ids.add([text, checks.as_typed(values[own - 1])], [own])
        if sells:
            segments[segment_no].best_sellers.append(own)
    if levels := result.stored.table("levels"):
        for segment_no, text, lineage in session.run(SQL.query("lineages", levels=levels, items=items)):
            segments[segment_no].lineages.add([text], lineage)
    return segments, numbers if result.stored.segmented else None


def _lookup(kind: DuckDBPyType, ignores_case: bool = False) -> Lookup:
    return Lookup("number" if kind.id in types.NUMBERS else "caseless" if ignores_case else "text")


def _arrays(session: Session, query: Query) -> dict[str, NDArray[Any]]:
    table = session.arrow(query)
    return {name: to_numpy(table[name]).copy() for name in table.column_names}

"""The census of baskets on a cluster: Spark's sums go into the tables that every later stage reads."""

import os
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from sqlrules.db import types
from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.render import Sql, Table, identifier, snippet, sql, text
from sqlrules.db.session import Session
from sqlrules.itemsets.census import Census, count_items, sum_up_sizes
from sqlrules.sources import hierarchy, weights
from sqlrules.sources.lines import Lines, read_lines
from sqlrules.sources.source import SourceColumn, item_text
from sqlrules.spark.baskets import ClusterBaskets
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.codebook import Codebook, Page
from sqlrules.spark.grouping import KEYLESS, Grouping
from sqlrules.spark.request import Request

DESCRIPTION = "<Spark DataFrame>"

# Our columns stand beside the user's, under names that those cannot have.
_NUMBER, _TOTAL = (f"{name}_{os.urandom(6).hex()}" for name in ("number", "total"))


def take_census(session: Session, cluster: Cluster, request: Request) -> Census:
    grouping = Grouping(request)
    session.report("Spark: grouping baskets")
    cluster.plan_for_source()
    baskets = cluster.keep(grouping.baskets(cluster.rows))
    cluster.plan_for_kept(baskets)
    session.report("Spark: counting baskets and items")
    if request.options.weight:
        _check_weights(session, cluster, grouping.first_fault(baskets), request.options.weight)
    baskets = grouping.counted(baskets)
    summary = cluster.fetch(grouping.summary(baskets))

    distinct = summary.filter(pc.is_null(summary["lines"]))
    numbers = from_numpy(np.arange(len(distinct)))
    catalogue = pa.table({**grouping.distinct_lines(distinct), _NUMBER: numbers, _TOTAL: distinct["weight"]})
    stored = session.register("catalogue", catalogue)
    lines = _as_lines(session, stored, request)
    item_counts = count_items(session, lines.table, lines.segmented, weighted=True)

    registered = session.register("summary", summary)
    segment = types.exact(snippet("segment"), lines.types["segment"]) if lines.segmented else None
    sizes = session.table("sizes", sql("spark/sizes", summary=registered, segment=segment, keyless=KEYLESS))
    skipped = sql("spark/skipped_rows", summary=registered, segment=segment, keyless=KEYLESS)
    segments, histogram = sum_up_sizes(session, sizes)

    codes = session.table("codes", sql("spark/codes", item_counts=item_counts, segments=segments))
    codebook = _codebook(session, catalogue, stored, codes, request)
    remote = ClusterBaskets(cluster, grouping.nodes(baskets), cluster.broadcast(codebook), codes)
    return Census(lines, snippet("line.basket"), segments, item_counts, histogram, skipped, remote)


def _check_weights(session: Session, cluster: Cluster, faulty: DataFrame, name: str) -> None:
    rows = session.register("faulty", cluster.fetch(faulty))
    weights.checked(session, session.view("faulty", snippet("SELECT NULL AS segment, * FROM $rows", rows=rows)), name)


def _as_lines(session: Session, catalogue: Table, request: Request) -> Lines:
    """Each distinct line once, as a basket of its own, with the weight of all its copies."""
    options = request.options
    done_in_spark = {name: getattr(options, name) for name in ("basket", "where", "weight", "max_basket_size")}
    lines = read_lines(
        session,
        text(snippet("SELECT * FROM $catalogue", catalogue=catalogue)),
        replace(options, basket=(_NUMBER,), where=None, weight=None, max_basket_size=None),
        columns={"across": options.across, "labels": options.labels, "total": _TOTAL},
    )
    weighed = snippet("SELECT * REPLACE (CAST(total AS HUGEINT) AS weight) FROM $lines", lines=lines.table)
    return replace(
        lines,
        table=session.view("lines", weighed),
        options=replace(lines.options, **done_in_spark),
        description=DESCRIPTION,
    )


def _codebook(session: Session, catalogue: pa.Table, stored: Table, codes: Table, request: Request) -> Codebook:
    """DuckDB says which item each value stands for. The values themselves stay as Spark sent them."""
    kinds = session.columns(stored)
    item, *levels = (SourceColumn(name, kinds[name]) for name in request.nodes)
    nodes: list[Sql] = [item_text(item.sql, item.type) if levels else item.exact]
    nodes += hierarchy.ancestor_columns({level.name: (level.sql, level.type) for level in levels}).values()
    name = request.segment
    segment = types.exact(identifier(name), kinds[name]) if name else None
    segments = catalogue[name] if name else pa.chunked_array([np.zeros(len(catalogue), np.int32)])
    pages = []
    for column, node in zip(request.nodes, nodes, strict=True):
        query = sql("spark/page", catalogue=stored, codes=codes, number=identifier(_NUMBER), segment=segment, node=node)
        rows, found = session.arrow(query).columns
        pages.append(Page.of(segments.take(rows), catalogue[column].take(rows), to_numpy(found)))
    return Codebook(pages)

"""Read a DataFrame as transactions: the baskets are kept on the cluster, and their sums come to DuckDB."""

import os
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame

from sqlrules.db import build, types
from sqlrules.db.arrow import from_numpy, to_numpy
from sqlrules.db.render import Sql, SqlFile, Table, identifier, snippet, text
from sqlrules.db.session import Session
from sqlrules.options.declaration import Role
from sqlrules.sources import hierarchy, weights
from sqlrules.sources.columns import finding
from sqlrules.sources.lines import read_lines
from sqlrules.sources.source import SourceColumn, item_text
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.codebook import Codebook, ColumnCodes
from sqlrules.spark.grouping import KEYLESS, Grouping
from sqlrules.spark.request import Request
from sqlrules.spark.returns import without_returns
from sqlrules.spark.transactions import SparkTransactions
from sqlrules.transactions.catalogue import Catalogue, catalogue_of
from sqlrules.transactions.statistics import Statistics, count_items, summarise

SQL = SqlFile("spark/transactions")

DESCRIPTION = "<Spark DataFrame>"
# The cluster has applied these options before any line comes to DuckDB.
_DONE_IN_SPARK = ("basket", "where", "quantity", "customer", "time", "weight", "max_basket_size")

# Our columns stand beside the user's, so they get random names that will not clash.
_NUMBER, _TOTAL = (f"{name}_{os.urandom(6).hex()}" for name in ("number", "total"))


def read_transactions(session: Session, cluster: Cluster, request: Request, found: dict[str, Any]) -> SparkTransactions:
    """Group the purchases into baskets on the cluster, bring their sums to DuckDB, and broadcast the items' codes.

    `found` has the columns that were found rather than named, for the note that tells the user.
    """
    grouping, rows = Grouping(request), cluster.adopt(request.rows)
    cluster.plan_for_source(rows)
    with ExitStack() as until_grouped:
        purchases, returns = without_returns(cluster, rows, request, until_grouped)
        session.report("Spark: grouping baskets")
        baskets = cluster.keep(grouping.baskets(purchases))
    if told := f"{finding.described(found)} {returns}".strip():
        session.note(told)
    cluster.plan_for_kept(baskets)
    session.report("Spark: counting baskets and items")
    if weight := request.options.weight:
        _check_weights(session, cluster, grouping.first_fault(baskets), weight)
    baskets = grouping.counted(baskets)
    summary = cluster.fetch(grouping.summary(baskets))

    of_lines = summary.filter(pc.is_null(summary["lines"]))
    numbers = from_numpy(np.arange(len(of_lines)))
    distinct_lines = pa.table({**grouping.distinct_lines(of_lines), _NUMBER: numbers, _TOTAL: of_lines["weight"]})
    registered = session.register("distinct_lines", distinct_lines)
    catalogue = _catalogue(session, registered, request)
    statistics = _statistics(session, session.register("summary", summary), catalogue, bool(request.segment))

    codes = session.table(SQL.query("codes", item_counts=statistics.item_counts, segments=statistics.segments))
    codebook = cluster.broadcast(_codebook(session, distinct_lines, registered, codes, request))
    return SparkTransactions(statistics, catalogue, cluster, grouping.nodes(baskets), codebook, session, codes)


def _check_weights(session: Session, cluster: Cluster, faulty: DataFrame, name: str) -> None:
    rows = session.register("faulty", cluster.fetch(faulty))
    lines = build.select("faulty_lines", rows, [snippet("NULL AS segment, basket, weight")])
    weights.checked(session, session.view(lines), name)


def _catalogue(session: Session, distinct_lines: Table, request: Request) -> Catalogue:
    """Build the catalogue by reading the distinct lines like a local source, so that items mean the same in both."""
    options = request.options
    done_in_spark = {name: getattr(options, name) for name in (*_DONE_IN_SPARK, "automatic")}
    lines = read_lines(
        session,
        text(build.select("distinct_lines", distinct_lines)),
        replace(options.without(_DONE_IN_SPARK), basket=(_NUMBER,), automatic=()),
        columns={**options.with_role(Role.ITEM_COLUMN), "total": _TOTAL},
    )
    catalogue = catalogue_of(session, lines, weight=snippet("CAST(total AS HUGEINT)"))
    return replace(catalogue, options=replace(lines.options, **done_in_spark), description=DESCRIPTION)


def _statistics(session: Session, summary: Table, catalogue: Catalogue, segmented: bool) -> Statistics:
    item_counts = count_items(session, catalogue.occurrences, segmented, weighted=True)
    segment = types.exact(snippet("segment"), catalogue.types["segment"]) if segmented else None
    sizes = session.table(SQL.query("sizes", summary=summary, segment=segment, keyless=KEYLESS))
    skipped = SQL.query("skipped_rows", summary=summary, segment=segment, keyless=KEYLESS)
    return summarise(session, sizes, item_counts, skipped, segmented)


def _codebook(session: Session, lines: pa.Table, registered: Table, codes: Table, request: Request) -> Codebook:
    """Build the codebook that maps each value, as Spark sent it, to the item that DuckDB reads it as."""
    kinds = session.columns(registered)
    item, *levels = (SourceColumn(name, kinds[name]) for name in request.nodes)
    nodes: list[Sql] = [item_text(item.sql, item.type) if levels else item.exact]
    nodes += hierarchy.ancestor_columns({level.name: (level.sql, level.type) for level in levels}).values()
    name = request.segment
    segment = types.exact(identifier(name), kinds[name]) if name else None
    segments = lines[name] if name else pa.chunked_array([np.zeros(len(lines), np.int32)])
    columns = []
    for column, node in zip(request.nodes, nodes, strict=True):
        query = SQL.query(
            "column_codes",
            distinct_lines=registered,
            codes=codes,
            number=identifier(_NUMBER),
            segment=segment,
            node=node,
        )
        rows, found = session.arrow(query).columns
        columns.append(ColumnCodes.of(segments.take(rows), lines[column].take(rows), to_numpy(found)))
    return Codebook(columns)

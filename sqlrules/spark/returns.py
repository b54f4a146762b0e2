"""Leave returns out of the rows on the cluster, by the rules that sql/sources/returns.sql explains."""

from contextlib import ExitStack

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as f

from sqlrules.sources.files.column_types import Unreadable
from sqlrules.sources.returns import Returns
from sqlrules.sources.typed_columns import pass_over
from sqlrules.spark import typed_columns
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.request import Request

# A return can cancel only a purchase that has the same values in these columns.
_MATCHED_ON = ["buyer", "item", "units"]


def without_returns(cluster: Cluster, rows: DataFrame, request: Request, scope: ExitStack) -> tuple[DataFrame, Returns]:
    """Return the rows that are purchases. Whatever they need on the executors is kept until `scope` closes."""
    if not request.quantity:
        return rows, Returns()
    session, options = cluster.session, request.options
    session.report("Spark: looking for returns")
    try:
        rows = rows.withColumn("quantity", typed_columns.quantity(cluster, rows, request.alias(request.quantity)))
    except Unreadable as error:
        pass_over(session, "quantity", options, error)
        return rows, Returns()
    quantity = f.col("quantity")
    counts = rows.select(f.count_if(quantity <= 0), f.count_if(quantity < 0), f.count("*"))
    not_purchases, returns, all_rows = cluster.row(counts)
    if "quantity" in options.automatic and not_purchases == all_rows:  # The user's `where` asks for the returns.
        return rows, Returns()
    if not (returns and request.customer and request.time):
        return _purchases(rows), Returns(not_purchases)
    try:
        moment = typed_columns.time(cluster, rows, [request.alias(name) for name in request.time])
    except Unreadable as error:
        pass_over(session, "time", options, error)
        return _purchases(rows), Returns(not_purchases)
    buyer = typed_columns.buyer(rows, request.alias(request.customer))
    rows = rows.withColumns({"buyer": buyer, "moment": moment})
    remaining, cancelled = _without_cancelled(cluster, rows, request, scope)
    return _purchases(remaining), Returns(not_purchases, cancelled)


def _purchases(rows: DataFrame) -> DataFrame:
    return rows.where(f.col("quantity").isNull() | (f.col("quantity") > 0))


def _without_cancelled(cluster: Cluster, rows: DataFrame, request: Request, scope: ExitStack) -> tuple[DataFrame, int]:
    """Return the rows without the purchases that a return cancels, and the number of those purchases.

    Only the returns and the purchases that match one are sorted.
    """
    cluster.session.report("Spark: matching returns with purchases")
    # The rows are read three times below, and must be the same each time.
    rows = cluster.keep(rows, scope)
    rows = rows.withColumns({"item": f.col(request.alias(request.nodes[0])), "units": f.abs("quantity")})
    returned = rows.where(f.col("quantity") < 0).select(*_MATCHED_ON).distinct().withColumn("is_returned", f.lit(True))
    rows = rows.join(returned, _MATCHED_ON, "left")
    is_matched = f.col("is_returned").isNotNull() & f.col("moment").isNotNull()
    judged = cluster.keep(_judged(rows.where(is_matched), request), scope)
    (cancelled,) = cluster.row(judged.select(f.count_if("is_cancelled")))
    # A row without a basket key stays even if it is cancelled, to be counted among the skipped rows.
    standing = judged.where(~f.col("is_cancelled") | ~request.has_key).select(*rows.columns)
    return rows.where(~is_matched).unionByName(standing), cancelled


def _judged(rows: DataFrame, request: Request) -> DataFrame:
    """Add `is_cancelled`, which marks a purchase if its buyer later holds fewer such purchases than just after it."""
    alike = Window.partitionBy(*_MATCHED_ON)
    so_far = alike.orderBy(*_order_of_events(request)).rowsBetween(Window.unboundedPreceding, Window.currentRow)
    balances = rows.withColumns({"place": f.row_number().over(so_far), "held": f.sum(f.sign("quantity")).over(so_far)})
    fewest_later = f.min("held").over(alike.orderBy(f.desc("place")))
    return balances.withColumn("is_cancelled", (f.col("quantity") > 0) & (fewest_later < f.col("held")))


def _order_of_events(request: Request) -> list[Column]:
    """Return the sort keys of a local run: the time, then purchases before returns, then the segment and the basket."""
    segment = [f.asc_nulls_last(request.alias(request.segment))] if request.segment else []
    basket = [request.has_key.desc(), *(f.asc(request.alias(name)) for name in request.basket)]
    return [f.asc("moment"), f.desc("quantity"), *segment, *basket]

"""Carry out one run on a cluster, from the first checks to the release of all that it stored there."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

from sqlrules.db.session import Session, log
from sqlrules.errors import SqlRulesError
from sqlrules.itemsets.search import FindItemsets
from sqlrules.options.mining import AnalysisOptions
from sqlrules.sources.columns.finding import find_columns
from sqlrules.spark import reading
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.failures import SnapshotLost, explained_failures
from sqlrules.spark.request import check_request, read_request
from sqlrules.spark.sampler import SparkSampler
from sqlrules.spark.search import ShardSearch
from sqlrules.transactions.interface import Transactions

T = TypeVar("T")

_ATTEMPTS = 3


def on_cluster(
    session: Session, frame: Any, options: AnalysisOptions, mine: Callable[[Transactions, FindItemsets], T]
) -> T:
    """Call `mine` with the transactions of a Spark DataFrame and a function that searches them for itemsets.

    The run starts over if stored baskets are lost with their executors.
    """
    for _ in range(_ATTEMPTS):
        try:
            with explained_failures():
                check_request(frame, options)
                with closing(Cluster(session, frame.sparkSession)) as cluster:
                    cluster.check_executors()
                    completed, found = find_columns(SparkSampler(cluster, frame), options, options.automatic)
                    transactions = reading.read_transactions(session, cluster, read_request(frame, completed), found)
                    return mine(transactions, ShardSearch(session, transactions).find_itemsets)
        except SnapshotLost:
            # Reading only the lost part again could mix two states of the source.
            log.info("Spark: every copy of some data was lost with its executors, so the run starts over.")
    raise SqlRulesError(
        f"Spark lost executors, and their data, in each of {_ATTEMPTS} attempts. "
        "Their logs say why; if they ran out of memory, raise spark.executor.memoryOverhead."
    )

"""Implement `Transactions` for baskets that are kept on a Spark cluster."""

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from pyspark import Broadcast
from pyspark.sql import DataFrame, functions

from sqlrules.counting.integer_baskets import BatchCount, Columns, IntegerBaskets, as_columns
from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import Query, Relation, SqlFile, Table
from sqlrules.db.session import Scratch, Session
from sqlrules.spark import tasks
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.codebook import Codebook, Numbers
from sqlrules.transactions.interface import NoLinesInDuckDB, Transactions
from sqlrules.transactions.items import FrequentItems

SQL = SqlFile("spark/transactions")


@dataclass
class SparkTransactions(Transactions):
    """Baskets on a cluster, whose statistics and catalogue are in DuckDB. Looking inside them takes a Spark job."""

    cluster: Cluster
    baskets: DataFrame  # The baskets have the columns that `Codebook.read` takes.
    codebook: Broadcast[Codebook]
    _session: Session
    _codes: Scratch  # Columns: code, segment_no, segment, item, count, baskets.
    # The counts are cached because min_support="auto" asks for them in each round.
    _counts_with: dict[tuple[Table, ...], Table] = field(default_factory=dict)

    quick_to_search = False
    way_to_ignore_case = "Spark's lower()"

    def lines_in_baskets(self, feature: str) -> Table:
        raise NoLinesInDuckDB(f"{feature} does not work on a Spark DataFrame, whose baskets stay on the cluster.")

    def integer_baskets(self, items: Table) -> IntegerBaskets:
        ids = np.insert(self._numbers(SQL.query("ids", codes=self._codes, items=items)), 0, 0)
        return ClusterBaskets(self, items, ids)

    def count_items_with(self, required: tuple[Table, ...]) -> Relation:
        if required not in self._counts_with:
            self._counts_with[required] = self._count(self.codes_of(required), distinct=False)
        return SQL.query("decoded_counts", codes=self._codes, counts=self._counts_with[required])

    def commonest_item(self) -> Query:
        return SQL.query("commonest_item", codes=self._codes, counts=self._count([]))

    def common_pair(self) -> Query:
        in_company = self._count([], fewest_items=2)
        commonest = self._numbers(SQL.query("commonest_code", codes=self._codes, counts=in_company))
        code = int(commonest[0]) if len(commonest) else 0
        return SQL.query("best_partner", codes=self._codes, counts=self._count([commonest]), code=code)

    def codes_of(self, lists: tuple[Table, ...]) -> list[Numbers]:
        """Return the codes of the items in each list."""
        return [self._numbers(SQL.query("listed_codes", codes=self._codes, listed=listed)) for listed in lists]

    def ranks_by_code(self, items: FrequentItems) -> Numbers:
        """Return an array with the rank of each code, or 0 for an item that cannot be frequent."""
        return np.insert(self._numbers(SQL.query("ranks", codes=self._codes, items=items.table)), 0, 0)

    def _count(self, required: list[Numbers], distinct: bool = True, fewest_items: int = 1) -> Table:
        """Run `tasks.count_items` on the cluster, and return its sums as a table of (code, count)."""
        self._session.report("Spark: counting items")
        task = partial(tasks.count_items, self.codebook, required, distinct, fewest_items)
        counts = self.baskets.mapInArrow(task, tasks.COUNTS).groupBy("code").agg(functions.sum("count").alias("count"))
        return self._session.register("counts", self.cluster.fetch(counts))

    def _numbers(self, query: Query) -> Numbers:
        return to_numpy(self._session.arrow(query).column(0))


class ClusterBaskets(IntegerBaskets):
    """Integer baskets on a cluster: each executor runs a count on its own baskets, and Spark sums the rows."""

    def __init__(self, transactions: SparkTransactions, items: Table, ids_by_code: Numbers) -> None:
        super().__init__(transactions.cluster.session, items)
        self._transactions, self._ids_by_code = transactions, ids_by_code

    def sum(self, count: BatchCount, keys: int, least: int = 1) -> Columns:
        cluster, names = self._transactions.cluster, [f"key_{place}" for place in range(keys)]
        with ExitStack() as held:
            run = partial(
                tasks.run_count, self._transactions.codebook, cluster.broadcast((count, self._ids_by_code), held)
            )
            rows = self._transactions.baskets.mapInArrow(run, ", ".join(f"{name} long" for name in (*names, "count")))
            sums = rows.groupBy(*names).agg(functions.sum("count").alias("count"))
            fetched = cluster.fetch(sums.where(functions.col("count") >= least))
        return as_columns(fetched.sort_by([(name, "ascending") for name in names]))

"""Baskets that are kept on a cluster, as the later stages see them (itemsets/remote.py)."""

from functools import partial

import numpy as np
from pyspark import Broadcast
from pyspark.sql import DataFrame, functions

from sqlrules.db.arrow import to_numpy
from sqlrules.db.render import Sql, Table, snippet, sql
from sqlrules.db.session import Scratch
from sqlrules.itemsets.encode import Encoded
from sqlrules.itemsets.limits import Limits
from sqlrules.spark import tasks
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.codebook import Codebook, Numbers
from sqlrules.spark.search import ShardSearch


class ClusterBaskets:
    def __init__(self, cluster: Cluster, baskets: DataFrame, codebook: Broadcast[Codebook], codes: Scratch) -> None:
        self._cluster, self._session = cluster, cluster.session
        self._baskets, self._codebook, self._codes = baskets, codebook, codes
        self._focus: tasks.Focus | None = None
        self._focused_counts: dict[tuple[Table, ...], Scratch] = {}  # min_support="auto" asks in each round

    def focus(self, required: list[Table], scale: int) -> Scratch:
        queries = [
            snippet("SELECT code FROM $codes SEMI JOIN $named USING (item)", codes=self._codes, named=named)
            for named in required
        ]
        self._focus = tasks.Focus([self._numbers(query) for query in queries], scale)
        if tuple(required) not in self._focused_counts:
            held = self._count(self._focus.lists, distinct=False)
            query = sql("spark/focused_counts", codes=self._codes, held=held, scale=scale)
            self._focused_counts[tuple(required)] = self._session.table("item_counts", query)
        return self._focused_counts[tuple(required)]

    def fpgrowth(self, encoded: Encoded, limits: Limits) -> Scratch:
        ranks = self._numbers(sql("spark/ranks", codes=self._codes, items=encoded.items))
        search = ShardSearch(self._cluster, self._baskets, self._codebook, encoded)
        return search.find(np.insert(ranks, 0, 0), self._focus, limits)

    def commonest_item(self) -> Sql:
        return sql("spark/commonest_item", codes=self._codes, held=self._count([]))

    def commonest_pair(self) -> Sql:
        commonest = self._numbers(sql("spark/commonest_code", codes=self._codes, held=self._count([], fewest_items=2)))
        code = int(commonest[0]) if len(commonest) else 0
        return sql("spark/best_partner", codes=self._codes, held=self._count([commonest]), code=code)

    def _count(self, holding: list[Numbers], distinct: bool = True, fewest_items: int = 1) -> Table:
        """A table of (code, count): see `tasks.count_items`."""
        self._session.report("Spark: counting items")
        task = partial(tasks.count_items, self._codebook, holding, distinct, fewest_items)
        counts = self._baskets.mapInArrow(task, tasks.COUNTS).groupBy("code").agg(functions.sum("count").alias("count"))
        return self._session.register("held", self._cluster.fetch(counts))

    def _numbers(self, query: Sql) -> Numbers:
        return to_numpy(self._session.arrow(query).column(0))

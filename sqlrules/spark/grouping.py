"""Group the lines into baskets and sum the baskets up, in Spark SQL."""

import operator
from dataclasses import dataclass
from functools import reduce

import pyarrow as pa
from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from sqlrules.sources.weights import MOST_BASKETS
from sqlrules.spark.request import Request

KEYLESS = -1  # As a number of lines, this marks the count of rows without a basket key.


@dataclass(frozen=True)
class Grouping:
    """The Spark SQL steps for one request, which lead from its rows to baskets and their summary."""

    request: Request

    def baskets(self, rows: DataFrame) -> DataFrame:
        """Group rows into baskets: `segment`, `weight`, and a list for each detail of the lines, repeats included.

        A segment's rows without a key make one more row, with empty lists, whose `skipped` says how many they are.
        """
        request, details, keyed = self.request, self._details, self.request.has_key
        parts = [f.col(request.alias(name)) for name in request.basket]
        keys = [f.when(keyed, part).alias(f"key_{place}") for place, part in enumerate(parts)]
        segment = f.col(request.alias(request.segment)) if request.segment else f.lit(0)
        line = f.struct(*details) if len(details) > 1 else f.col(details[0])
        grouped = rows.groupBy(segment.alias("segment"), *keys).agg(
            f.collect_list(f.when(keyed, line)).alias("lines"), f.count("*").alias("rows"), *self._weight_range()
        )
        return grouped.select(
            "segment",
            f.when(f.col("key_0").isNull(), f.col("rows")).alias("skipped"),
            *(f.col(f"lines.{name}" if len(details) > 1 else "lines").alias(name) for name in details),
            *self._weight_and_fault(),
        )

    def first_fault(self, baskets: DataFrame) -> DataFrame:
        """Return the rows (basket, weight) that show what is wrong with the first basket that has an invalid weight."""
        first = baskets.where(f.col("fault").isNotNull()).orderBy("fault.basket").limit(1)
        return first.select("fault.basket", f.explode("fault.weights").alias("weight"))

    def counted(self, baskets: DataFrame) -> DataFrame:
        """Return the baskets that count: those with a weight above 0 and within `max_basket_size`."""
        baskets = baskets.where(f.col("weight") > 0)
        if limit := self.request.options.max_basket_size:
            items = f.col(self._details[0])
            baskets = baskets.where(
                (f.size(items) <= limit) | (f.size(f.array_compact(f.array_distinct(items))) <= limit)
            )
        return baskets

    def summary(self, baskets: DataFrame) -> DataFrame:
        """Count the baskets of each size, and the occurrences of each distinct line, in one job.

        A row about a size has it in `lines`. A row about a distinct line has NULL there.
        """
        details = self._details
        weight = f.col("weight").cast("decimal(38, 0)" if self.request.weight else "long").alias("weight")
        nodes = [f.col(self.request.alias(name)) for name in self.request.nodes]
        length = reduce(operator.add, (f.size(f.array_compact(node) if len(details) > 1 else node) for node in nodes))
        sizes = baskets.select(
            "segment",
            f.when(f.col("skipped").isNull(), length).otherwise(KEYLESS).alias("lines"),
            f.coalesce("skipped", f.lit(1)).alias("baskets"),
            weight,
        )
        each_line = f.inline(f.arrays_zip(*details)) if len(details) > 1 else f.explode(details[0]).alias(details[0])
        both = sizes.unionByName(baskets.select("segment", each_line, weight), allowMissingColumns=True)
        return both.groupBy("segment", "lines", *details).agg(
            f.sum("baskets").alias("baskets"), f.sum("weight").alias("weight")
        )

    def nodes(self, baskets: DataFrame) -> DataFrame:
        """Select the columns that `Codebook.read` takes: `segment`, `weight`, and the lists of items and ancestors."""
        lists = [f.col(self.request.alias(name)).alias(f"nodes_{at}") for at, name in enumerate(self.request.nodes)]
        return baskets.select("segment", "weight", *lists)

    def distinct_lines(self, summary: pa.Table) -> dict[str, pa.ChunkedArray]:
        """Return the columns of a summary that come from the source, under the source's names."""
        segment = {self.request.segment: summary["segment"]} if self.request.segment else {}
        return segment | {name: summary[self.request.alias(name)] for name in self.request.details}

    @property
    def _details(self) -> list[str]:
        return [self.request.alias(name) for name in self.request.details]

    def _weight_range(self) -> list[Column]:
        if not self.request.weight:
            return []
        weight = self.request.alias(self.request.weight)
        return [f.min(weight).alias("lowest"), f.max(weight).alias("highest"), f.count(weight).alias("weighed")]

    def _weight_and_fault(self) -> list[Column]:
        if not self.request.weight:
            return [f.lit(1).cast("long").alias("weight")]
        lowest, highest, complete = f.col("lowest"), f.col("highest"), f.col("weighed") == f.col("rows")
        in_range = lowest.cast("double").between(0, MOST_BASKETS)
        sound = complete & (lowest == highest) & in_range & (lowest % 1 == 0)
        keyless = f.col("key_0").isNull()
        keys = [f.col(f"key_{place}").alias(name) for place, name in enumerate(self.request.basket)]
        fault = f.struct(
            (f.struct(*keys) if len(keys) > 1 else f.col("key_0")).alias("basket"),
            f.array(f.when(complete, lowest), highest).alias("weights"),
        )
        return [
            f.when(keyless, 1).when(sound, lowest.cast("long")).alias("weight"),
            f.when(~keyless & ~sound, fault).alias("fault"),
        ]

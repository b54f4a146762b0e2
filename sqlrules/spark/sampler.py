"""Look at a few rows of a DataFrame, so that its columns are found by the same logic as those of a local source."""

from dataclasses import dataclass

from pyspark.sql import Column, DataFrame
from pyspark.sql import functions as f

from sqlrules.sources.columns.sample import SAMPLE_ROWS, Values
from sqlrules.spark import typed_columns
from sqlrules.spark.cluster import Cluster
from sqlrules.spark.request import holds_single_values


@dataclass(frozen=True)
class SparkSampler:
    """The `Sampler` of a Spark DataFrame. Only `rows` and `count_distinct` start a job."""

    cluster: Cluster
    frame: DataFrame

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(field.name for field in self.frame.schema if holds_single_values(field.dataType)))

    def rows(self, names: list[str], key: str | None = None, values: Values = ()) -> list[tuple[str | None, ...]]:
        source, texts = self._texts()
        chosen = source.where(texts[key].isin(*values) if values else texts[key].isNull()) if key else source
        first = chosen.select(*(texts[name] for name in names)).limit(SAMPLE_ROWS)
        self.cluster.session.report("Spark: finding the columns")
        # Unlike `Cluster.fetch`, `collect` reads the partitions in order and stops once it has enough rows.
        return [tuple(row) for row in self.cluster.run(first.collect)]

    def count_distinct(self, keys: list[tuple[str, ...]]) -> list[int]:
        source, texts = self._texts()
        values = [f.struct(*(texts[name] for name in key)) if len(key) > 1 else texts[key[0]] for key in keys]
        return list(self.cluster.row(source.select(*map(f.count_distinct, values))))

    def _texts(self) -> tuple[DataFrame, dict[str, Column]]:
        """Return the source, and each of its columns as text. They go by place, as a name may hold any character."""
        source = self.cluster.adopt(self.frame).toDF(*(f"column_{place}" for place in range(len(self.frame.columns))))
        places = {name: self.frame.columns.index(name) for name in self.names}
        return source, {name: typed_columns.as_text(source, source.columns[at]) for name, at in places.items()}

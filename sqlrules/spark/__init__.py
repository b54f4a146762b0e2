"""Mining a Spark DataFrame. The baskets stay on the cluster; item counts and frequent itemsets come to DuckDB.

`codebook` and `tasks` run on the executors, and the other modules on the driver.
"""


def is_spark_frame(source: object) -> bool:
    """Told by the names of its classes, so that no other source makes us import pyspark."""
    return any(kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.") for kind in type(source).__mro__)

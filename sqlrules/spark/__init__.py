"""Mining a Spark DataFrame. The baskets stay on the cluster; item counts and frequent itemsets come to DuckDB.

`codebook` and `tasks` run on the executors, and the other modules on the driver.
"""

"""Mining a Spark DataFrame. The baskets stay on the cluster; item counts and frequent itemsets come to DuckDB.

On the driver, `run` checks the `request`, `reading` makes the `transactions`, and `search` mines them in shards, as
parallel FP-growth does. `tasks`, `codebook` and `projection` run on the executors.
"""

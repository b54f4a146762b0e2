"""Take a Spark DataFrame, and give its item counts and frequent itemsets to DuckDB. The baskets stay on the cluster.

Start with `run`. On the driver, it checks the `request` and finds any other columns with the `sampler`. Then `reading`
leaves out `returns` and makes the `transactions`, and `search` mines them in shards, as parallel FP-growth does.
`tasks`, `codebook` and `projection` run on the executors.
"""

"""From lines to statistics, numbered frequent items, and baskets of integers.

`interface` says what every later stage may ask. `local` answers for baskets in DuckDB, and spark/ for a cluster.
"""

"""Take the lines of a source, and give their statistics, the numbered frequent items, and baskets of integers.

Start with `interface`, which says what later stages may ask about the baskets. `local` implements it for baskets in
DuckDB, and spark/ for baskets on a cluster.
"""

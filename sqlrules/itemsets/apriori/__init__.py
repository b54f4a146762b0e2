"""Apriori in SQL: join the itemsets of level k that share a prefix, prune, and count. No basket leaves DuckDB."""

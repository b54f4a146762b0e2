"""Apriori in SQL: level k + 1 is made from the pairs of level k that share a parent. No basket leaves DuckDB."""

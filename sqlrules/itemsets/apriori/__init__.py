"""Apriori in SQL: the package takes encoded baskets and a `Search`, and gives a table of frequent itemsets.

Each level joins the itemsets that share a prefix, prunes, and counts. No basket leaves DuckDB. Start with `levels`;
`sparse` and `dense` are its two ways to count.
"""

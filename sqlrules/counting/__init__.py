"""Counting. The package takes itemsets and lines, and gives the baskets that hold each itemset, and their totals.

There are two counters. In SQL, `baskets.number_baskets` turns the lines into integers, `trie.build_trie` indexes the
itemsets, and `matching` walks each basket down the trie. In compiled kernels, `integer_baskets` hands batches of
baskets to `pairs`, `by_group`, `totals` and `covering`, here or on Spark.
"""

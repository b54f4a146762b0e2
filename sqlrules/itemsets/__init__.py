"""Finding frequent itemsets: the package takes transactions and a `Search`, and gives a table of itemsets.

Start with `search`, and then `planner`, which chooses between `apriori` and `fpgrowth`. Both engines see only integers,
and give the same table.
"""

"""From lines to frequent itemsets. Both engines see integers only, and end in the same table."""

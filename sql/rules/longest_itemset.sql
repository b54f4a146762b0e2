-- The itemset that could have the most rules.
SELECT ids, count FROM $itemsets ORDER BY len(ids) DESC, count DESC LIMIT 1

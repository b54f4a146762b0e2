-- The itemsets with the highest counts.
SELECT CAST($segment AS VARCHAR), CAST(items AS VARCHAR[]), count, support
FROM $itemsets
ORDER BY count DESC, size ASC, items ASC
LIMIT $shown

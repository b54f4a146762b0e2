-- How many itemsets have each size and count.
SELECT len(ids), count, count(*) FROM $itemsets WHERE len(ids) > 1 GROUP BY ALL

-- The segment whose itemsets could make the most rules.
SELECT CAST(any_value(segment) AS VARCHAR)
FROM $itemsets JOIN $segments USING (segment_no)
GROUP BY segment_no
ORDER BY sum(2 ^ len(ids)) DESC
LIMIT 1

-- Baskets with more distinct items than the limit. Only one with that many rows can be among them.
SELECT segment, basket, $group AS group_value
FROM $lines AS line
SEMI JOIN (
    SELECT basket FROM $lines GROUP BY basket HAVING count(item) > $limit
) AS long USING (basket)
GROUP BY ALL
HAVING count(DISTINCT item) > $limit

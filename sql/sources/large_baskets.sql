-- Baskets with more distinct items than the limit. Only one with that many rows can be among them.
SELECT segment, basket
FROM $lines AS line
SEMI JOIN (
    SELECT basket FROM $lines GROUP BY basket HAVING count(item) > $limit
) AS long USING (basket)
GROUP BY segment, basket
HAVING count(DISTINCT item) > $limit

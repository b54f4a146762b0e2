-- One basket whose weight is not a single whole number, and what is wrong with it.
SELECT
    CAST(basket AS VARCHAR),
    CASE
        WHEN count(weight) < count(*) THEN 'NULL'
        WHEN min(weight) <> max(weight) THEN 'differs'
        WHEN min(weight) < 0 THEN 'which is negative'
        WHEN min(weight) <> floor(min(weight)) THEN 'which is fractional'
        WHEN min(weight) > $most THEN 'which is too large'
    END AS fault,
    min(weight),
    max(weight)
FROM $lines
GROUP BY segment, basket
HAVING fault IS NOT NULL
ORDER BY basket ASC
LIMIT 1

-- Whether these baskets all hold the same items.
SELECT min(holders) = (SELECT count(*) FROM (SELECT DISTINCT segment, basket FROM $giants))
FROM (SELECT count(*) AS holders FROM $giants GROUP BY item)

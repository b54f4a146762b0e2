-- One of each two itemsets that differ in one item and have the same count. The smaller is not closed,
-- and the larger is no generator. The empty itemset has no row, and is in every basket.
SELECT $dropped.key
FROM (SELECT key, count, unnest(ids) AS id FROM $supersets) AS superset
JOIN $items AS item USING (id)
LEFT JOIN $itemsets AS subset ON subset.key = xor(superset.key, item.key)
WHERE coalesce(subset.count, item.baskets) = superset.count

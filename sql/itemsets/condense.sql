-- Compare each itemset with its subsets of one item fewer, and drop one of the two.
-- Closed: no superset has the same count. Maximal: no superset is frequent.
-- Generator: no subset has the same count, not even the empty one, which every basket holds.
SELECT *
FROM $itemsets
ANTI JOIN (
    SELECT $dropped AS key
    FROM (SELECT key, count, unnest(ids) AS id FROM $supersets) AS superset
    JOIN $items AS item USING (id)
    LEFT JOIN $itemsets AS subset ON subset.key = xor(superset.key, item.key)
    WHERE $when
) USING (key)

-- An itemset is not maximal if it is a subset of a frequent itemset of one item more.
SELECT xor(superset.key, item.key) AS key
FROM (SELECT key, unnest(ids) AS id FROM $supersets) AS superset
JOIN $items AS item USING (id)

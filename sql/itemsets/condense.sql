-- Closed itemsets, maximal itemsets and generators. Each shows in the itemsets that differ from it by one item.

-- name: subsets
-- Each itemset with the key of each subset that lacks one item.
--   $itemsets, $items
SELECT superset.key, superset.count, xor(superset.key, item.key) AS subset_key, item.baskets
FROM (SELECT key, count, unnest(ids) AS id FROM $itemsets) AS superset
JOIN $items AS item USING (id);

-- name: subsets_of_same_count
-- The empty itemset has no row, and is in every basket.
--   $subsets, $itemsets
SELECT superset.key, superset.subset_key
FROM $subsets AS superset
LEFT JOIN $itemsets AS subset ON subset.key = superset.subset_key
WHERE coalesce(subset.count, superset.baskets) = superset.count;

-- name: maximal
-- No superset is frequent.
--   $itemsets, $subsets
FROM $itemsets AS itemset ANTI JOIN $subsets AS superset ON superset.subset_key = itemset.key;

-- name: closed
-- No superset has the same count.
--   $itemsets, $same_count
FROM $itemsets AS itemset ANTI JOIN $same_count AS superset ON superset.subset_key = itemset.key;

-- name: generators
-- No subset has the same count.
--   $itemsets, $same_count
FROM $itemsets ANTI JOIN $same_count USING (key);

-- name: closed_candidates
-- A direct search has ruled out all supersets but those with a rarer item. The commonest such item leads to a candidate.
--   $candidates
FROM $candidates AS itemset
ANTI JOIN $candidates AS superset ON superset.parent_key = itemset.key AND superset.count = itemset.count;

-- name: maximal_candidates
--   $candidates
FROM $candidates AS itemset ANTI JOIN $candidates AS superset ON superset.parent_key = itemset.key;

-- name: generator_candidates
-- A direct search has ruled out all subsets but the parent. A segment's number is the key of its empty itemset.
--   $candidates, $segments
WITH parents AS (
    SELECT key, count FROM $candidates
    UNION ALL
    SELECT segment_no, baskets FROM $segments
)
FROM $candidates AS itemset SEMI JOIN parents AS parent ON parent.key = itemset.parent_key AND parent.count > itemset.count;

-- name: wanted_itemsets
--   $itemsets, $min_length
--   $max_length  or NULL
--   $containing  whether the ids hold an item that was asked for
SELECT segment_no, key, ids, count
FROM $itemsets
WHERE len(ids) BETWEEN $min_length AND coalesce($max_length, len(ids)) AND $containing;

-- name: item_of_fullest_segment
--   $itemsets, $items
SELECT min(rank) FROM $items WHERE segment_no = (SELECT mode(segment_no) FROM $itemsets);

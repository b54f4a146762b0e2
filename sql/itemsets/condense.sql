-- Closed itemsets, maximal itemsets and generators. Each is judged by the itemsets that differ by one item.

-- name: subsets
-- Each itemset with the key of each subset that lacks one item.
--   $itemsets  the frequent itemsets
--   $items     the frequent items
SELECT superset.key, superset.count, xor(superset.key, item.key) AS subset_key, item.baskets
FROM (SELECT key, count, unnest(ids) AS id FROM $itemsets) AS superset
JOIN $items AS item USING (id);

-- name: subsets_of_same_count
-- The pairs of an itemset and a subset that have the same count. The empty itemset has no row, and is in every basket.
--   $subsets   the rows of `subsets`
--   $itemsets  the frequent itemsets
SELECT superset.key, superset.subset_key
FROM $subsets AS superset
LEFT JOIN $itemsets AS subset ON subset.key = superset.subset_key
WHERE coalesce(subset.count, superset.baskets) = superset.count;

-- name: maximal
-- The itemsets that have no frequent superset.
--   $itemsets  the frequent itemsets
--   $subsets   the rows of `subsets`
FROM $itemsets AS itemset ANTI JOIN $subsets AS superset ON superset.subset_key = itemset.key;

-- name: closed
-- The itemsets that have no superset with the same count.
--   $itemsets    the frequent itemsets
--   $same_count  the rows of `subsets_of_same_count`
FROM $itemsets AS itemset ANTI JOIN $same_count AS superset ON superset.subset_key = itemset.key;

-- name: generators
-- The itemsets that have no subset with the same count.
--   $itemsets    the frequent itemsets
--   $same_count  the rows of `subsets_of_same_count`
FROM $itemsets ANTI JOIN $same_count USING (key);

-- name: closed_candidates
-- The candidates that are closed.
-- A direct search has ruled out all supersets but those with a rarer item. The commonest such item leads to a candidate.
--   $candidates  the candidates of a direct search
FROM $candidates AS itemset
ANTI JOIN $candidates AS superset ON superset.parent_key = itemset.key AND superset.count = itemset.count;

-- name: maximal_candidates
-- The candidates that are maximal: those that are no other candidate's parent.
--   $candidates  the candidates of a direct search
FROM $candidates AS itemset ANTI JOIN $candidates AS superset ON superset.parent_key = itemset.key;

-- name: generator_candidates
-- The candidates that are generators.
-- A direct search has ruled out all subsets but the parent. A segment's number is the key of its empty itemset.
--   $candidates  the candidates of a direct search
--   $segments    each segment's number and baskets
WITH parents AS (
    SELECT key, count FROM $candidates
    UNION ALL
    SELECT segment_no, baskets FROM $segments
)
FROM $candidates AS itemset SEMI JOIN parents AS parent ON parent.key = itemset.parent_key AND parent.count > itemset.count;

-- name: wanted_itemsets
-- The itemsets that have an allowed length and hold an item that was asked for.
--   $itemsets    the frequent itemsets
--   $min_length  the fewest items
--   $max_length  the most items, or NULL
--   $containing  whether the ids hold an item that was asked for
SELECT segment_no, key, ids, count
FROM $itemsets
WHERE len(ids) BETWEEN $min_length AND coalesce($max_length, len(ids)) AND $containing;

-- name: item_of_fullest_segment
-- The rank of an item in the segment that has the most itemsets.
--   $itemsets  the frequent itemsets
--   $items     the frequent items
SELECT min(rank) FROM $items WHERE segment_no = (SELECT mode(segment_no) FROM $itemsets);

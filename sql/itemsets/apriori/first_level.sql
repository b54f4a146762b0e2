-- Level 1: the frequent items, now counted once per basket. Every level has these columns.
SELECT
    rank AS no,                                     -- names the itemset within its level
    item.segment_no AS parent,                      -- the `no` of the itemset without its last item
    0 AS sibling,                                   -- the `no` of the other itemset that it was joined from
    item.total_weight AS parent_count,
    rank AS last,                                   -- itemsets grow from rare items to common ones
    item.id AS last_id,
    item.key AS last_key,
    CAST(item.segment_no AS BIGINT) AS parent_key,
    xor(item.key, item.segment_no) AS key,
    item.segment_no,
    1 AS last_place,                                -- where last_id stands in ids
    [item.id] AS ids,                               -- ascending
    CAST(counted.count AS BIGINT) AS count,
    item.min_weight AS min_count,
    counted.count < item.total_weight AS free,           -- false if a subset is known to have the same count
    CAST($giants AS BIGINT) AS giants               -- a bit for each giant basket that holds it
FROM (
    SELECT rank, $total AS count FROM (SELECT unnest(ranks) AS rank, weight FROM $baskets) GROUP BY rank
) AS counted
JOIN $items AS item USING (rank)
WHERE counted.count >= item.min_weight

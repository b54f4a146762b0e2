-- Apriori's levels (Agrawal and Srikant, 1994). Level k is a table of the frequent itemsets of k items.
-- An itemset is a prefix plus one last item, which is commoner than the others. The itemsets that share a prefix
-- are a prefix class, and each two of a class, a and b, join to a candidate of the next level: a plus b's last item.
-- sparse.sql and dense.sql are two ways to join, prune and count. Until `itemsets`, a count is a sum of search weights.

-- name: longest_frequent_basket
-- The longest basket whose own weight reaches min_count: its number of items, and the rank of one of them.
--   $baskets  the baskets, each with its ranks and weight
--   $items    the frequent items
SELECT len(ranks) AS length, item.rank
FROM $baskets
JOIN $items AS item ON item.rank = ranks[1]
WHERE weight >= item.min_weight
ORDER BY length DESC, item.rank ASC
LIMIT 1;

-- name: level_1
-- The frequent items, now counted once per basket. Every level has these columns.
--   $baskets  the baskets, each with its ranks and weight
--   $items    the frequent items
--   $total    the sum of the weights
--   $giants   giant_bits in sparse.sql, or 0
WITH item_counts AS (
    SELECT rank, CAST($total AS BIGINT) AS count
    FROM (SELECT unnest(ranks) AS rank, weight FROM $baskets)
    GROUP BY rank
)
SELECT
    rank AS number,                                 -- names the itemset within its level
    item.segment_no AS prefix,                      -- the number of a, in the level before
    0 AS joined_with,                               -- the number of b
    item.total_weight AS prefix_count,
    CAST(item.segment_no AS BIGINT) AS prefix_key,
    rank AS last_rank,
    item.id AS last_id,
    item.key AS last_key,
    1 AS last_place,                                -- where last_id stands in ids
    item.segment_no,
    xor(item.key, item.segment_no) AS key,
    [item.id] AS ids,                               -- ascending
    counted.count,
    item.min_weight AS min_count,
    counted.count < item.total_weight AS generator, -- false if a subset is known to have the same count
    CAST($giants AS BIGINT) AS giants               -- a bit for each giant basket that holds it
FROM item_counts AS counted
JOIN $items AS item USING (rank)
WHERE counted.count >= item.min_weight;

-- name: class_sizes
-- The prefix classes that give candidates, by their number of members. With no row, the search is over.
-- `pairs` is how many pairs of members the baskets would hold if the members occurred independently.
--   $level                 one level's frequent itemsets
--   $count, $prefix_count  the columns of those names, converted to baskets
WITH prefix_classes AS (
    SELECT
        count(*) AS members,
        count_if(generator) AS generators,
        (sum(($count)::DOUBLE) ^ 2 - sum(($count)::DOUBLE ^ 2)) / any_value($prefix_count)::DOUBLE / 2 AS pairs
    FROM $level
    GROUP BY prefix
)
SELECT members, count(*) AS classes, sum(generators) AS generators, sum(pairs) AS pairs
FROM prefix_classes
WHERE members > 1
GROUP BY members;

-- name: surely_frequent
-- The prefix classes, by their number of members that are sure to be frequent together.
-- Each member of a class lacks some of the prefix's baskets. While the baskets that several members lack
-- cannot bring the prefix below min_count, every combination of those members is frequent.
--   $level  one level's frequent itemsets
WITH sure_members AS (
    SELECT prefix, last_rank
    FROM $level
    QUALIFY sum(prefix_count - count) OVER (PARTITION BY prefix ORDER BY count DESC, last_rank ASC)
        <= prefix_count - min_count
),
sure_classes AS (
    SELECT count(*) AS members, any_value(last_rank) AS rank FROM sure_members GROUP BY prefix
)
SELECT members, count(*) AS classes, any_value(rank) AS rank
FROM sure_classes
GROUP BY members
ORDER BY members DESC;

-- name: no_conflict
-- Whether the last items of a and b may stand together. All other pairs passed this test at an earlier level.
--   $conflicts  the pairs of ranks that may not stand together
NOT EXISTS (FROM $conflicts WHERE rank = a.last_rank AND other = b.last_rank);

-- name: next_level
-- The candidates that proved frequent.
--   $counted  a, b, count, generator: candidates, by the numbers of the two itemsets that they join
--   $level    the level that holds those two itemsets
--   $number   the candidate's number in the new level
--   $count    the candidate's count
--   $allowed  no_conflict, or true
SELECT
    $number AS number,
    a.number AS prefix,
    b.number AS joined_with,
    a.count AS prefix_count,
    a.key AS prefix_key,
    b.last_rank,
    b.last_id,
    b.last_key,
    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
    a.segment_no,
    xor(a.key, b.last_key) AS key,
    list_concat(
        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
        [b.last_id],
        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
    ) AS ids,
    $count AS count,
    a.min_count,
    counted.generator AND a.generator AND b.generator AND $count < least(a.count, b.count) AS generator,
    a.giants & b.giants AS giants
FROM $counted AS counted
JOIN $level AS a ON a.number = counted.a
JOIN $level AS b ON b.number = counted.b
WHERE $count >= a.min_count AND $allowed;

-- name: fullest_segment
-- An item of the segment that has the most itemsets in a level.
--   $level  one level's frequent itemsets
SELECT any_value(last_rank) FROM $level GROUP BY segment_no ORDER BY count(*) DESC LIMIT 1;

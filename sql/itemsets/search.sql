-- What the planner and FP-growth read, and the table in which every engine ends.

-- name: frequent_lines
-- The weight of all lines whose item may be frequent.
--   $items  the frequent items
SELECT coalesce(sum(count), 0) FROM $items;

-- name: ranked_items
-- What FP-growth needs to know of each item.
--   $items  the frequent items
SELECT id, key, segment_no, min_weight, count::DOUBLE AS count, count::DOUBLE / baskets::DOUBLE AS support
FROM $items
ORDER BY rank ASC;

-- name: ranked_conflicts
-- The pairs of items that may not stand together, in order of rank.
--   $conflicts  the pairs of ranks that may not stand together
SELECT rank, other FROM $conflicts ORDER BY rank ASC;

-- name: sorted_lines
-- The lines, sorted so that those of each basket are adjacent.
--   $lines  the encoded lines
FROM $lines ORDER BY basket ASC;

-- name: itemsets
-- The frequent itemsets, with their ids ascending.
--   $found  the rows that an engine found
--   $count  an itemset's sum of search weights, converted to baskets
SELECT segment_no, key, ids, $count AS count FROM $found;

-- name: candidates
-- The candidates of a direct search for `keep`, each with the key of its parent: the itemset without its rarest item.
--   $found  the rows that FP-growth found
--   $count  an itemset's sum of search weights, converted to baskets
SELECT segment_no, key, ids, $count AS count, xor(key, rarest_key) AS parent_key FROM $found WHERE len(ids) > 0;

-- name: no_itemsets
-- An empty table with the columns of `itemsets`.
SELECT 0 AS segment_no, 0::BIGINT AS key, []::INTEGER[] AS ids, 0::BIGINT AS count WHERE false;

-- name: shared_by_longest
-- The longest baskets of a segment, as many as reach its min_count, share some items. Those are a frequent itemset.
-- Gives the size of the largest such itemset, and one of its items.
--   $lines  the encoded lines, with basket, rank and weight
--   $items  the frequent items
--   $long   the fewest lines of a basket that is worth looking at
WITH long_baskets AS (
    SELECT basket, any_value(weight) AS weight, count(*) AS lines, min(rank) AS rank
    FROM $lines
    GROUP BY basket
    HAVING count(*) >= $long
),
longest AS (
    SELECT basket, segment_no, weight, min_weight
    FROM long_baskets
    JOIN $items USING (rank)
    QUALIFY sum(weight) OVER (PARTITION BY segment_no ORDER BY lines DESC, basket ASC) - weight < min_weight
),
shared AS (
    SELECT segment_no, rank
    FROM (SELECT DISTINCT longest.*, line.rank FROM $lines AS line JOIN longest USING (basket))
    GROUP BY segment_no, rank, min_weight
    HAVING sum(weight) >= min_weight
)
SELECT count(*) AS size, min(rank) FROM shared GROUP BY segment_no ORDER BY size DESC, segment_no ASC LIMIT 1;

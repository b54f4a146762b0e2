-- Apriori's loop over levels, as two recursions: first sparse, then dense. The work of a round is in itemsets/apriori/.
-- A recursion has one table for its state, so it holds a level's itemsets, and below them what they were counted on.

-- name: level
-- The itemsets that the last round found.
--   $state, $is_level
--   $counted_on  the columns of the state's other rows
SELECT * EXCLUDE ($counted_on) FROM $state WHERE $is_level;

-- name: counted_on
-- What they were counted on, or what the first round starts with.
--   $state, $columns
SELECT $columns FROM $state WHERE ids IS NULL;

-- name: current
-- The first round starts with what it counts on. A later one makes that from what the round before counted on.
--   $first, $later
FROM $first UNION ALL FROM $later;

-- name: looks_large
-- The same rows, for a step that makes many of each. DuckDB would put those into a hash table, unless it
-- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
--   $rows, $n
FROM $rows
UNION ALL
SELECT any_row.* FROM (FROM $rows LIMIT 1) AS any_row,
    range($n) AS x(i), range($n) AS y(j), range($n) AS z(k)
WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2;

-- name: sparse_levels
-- Level after level, for as long as counting inside the baskets is the quicker way.
-- If it is not, a round hands its level over: the itemsets come once more, marked so.
--   $level_1, $first_members
--   $round                                   the steps
--   $level, $plan, $next_level, $members     of those
WITH RECURSIVE sparse_state AS (
    FROM (
        SELECT *, 0::BIGINT AS found_before, false AS handed_over FROM $level_1
        UNION ALL BY NAME
        FROM $first_members
    )
    UNION ALL (
        WITH $round
        SELECT *, false AS handed_over FROM $next_level
        UNION ALL BY NAME
        SELECT * REPLACE (true AS handed_over) FROM $level WHERE (SELECT method = 'dense' FROM $plan)
        UNION ALL BY NAME
        FROM $members
    )
)
SELECT * EXCLUDE (members, weight) FROM sparse_state WHERE ids IS NOT NULL;

-- name: last_sparse_level
-- The level from which bitmaps take over, if they do.
--   $sparse_levels
SELECT * REPLACE (number::BIGINT AS number, prefix::BIGINT AS prefix, joined_with::BIGINT AS joined_with)
FROM $sparse_levels
WHERE handed_over;

-- name: dense_baskets
-- Equal baskets are merged only if that leaves far fewer: a weight takes a bit in several bitmaps.
--   $baskets, $merged
WITH choice AS (
    SELECT (SELECT count(*) FROM $merged) * 8 < (SELECT count(*) FROM $baskets) AS merging
)
SELECT ranks, weight FROM $merged WHERE (SELECT merging FROM choice)
UNION ALL
SELECT ranks, weight FROM $baskets WHERE (SELECT NOT merging FROM choice);

-- name: block_width
-- Baskets to a bitmap, in whole bytes: as even as can be, so that a segment's last block is not mostly empty.
--   $baskets, $thresholds
--   $most
SELECT greatest(64, (baskets // (baskets // $most + 1) // 8 + 1) * 8) AS width
FROM (
    SELECT count(*) // CASE WHEN max(weight) > 1 THEN 2 ELSE 1 END // (SELECT count(*) FROM $thresholds) AS baskets
    FROM $baskets
);

-- name: item_bitmaps
-- bitstring_agg takes only a constant width, so the unused end is cut off.
--   $bitmaps, $width
SELECT * REPLACE (CAST(CAST(bits AS BLOB)[:$width // 8] AS BIT) AS bits) FROM $bitmaps;

-- name: first_bitmaps
-- The bitmaps of the level that was handed over: the baskets that hold every one of an itemset's items.
--   $level, $items, $item_bitmaps
SELECT itemset.number, block, any_value(weight) AS weight, bit_and(bits) AS bits
FROM (SELECT number, len(ids) AS size, unnest(ids) AS id FROM $level WHERE generator) AS itemset
JOIN $items AS item USING (id)
JOIN $item_bitmaps AS bitmap ON bitmap.number = item.rank
GROUP BY itemset.number, block
HAVING count(*) = any_value(size);

-- name: found_on_bitmaps
-- A level that was handed over came with its bitmaps. Any other still needs them.
--   $level
FROM $level WHERE NOT handed_over;

-- name: dense_levels
-- The remaining levels, counted on bitmaps.
--   $first_level, $first_bitmaps
--   $round                  the steps
--   $next_level, $bitmaps   of those
WITH RECURSIVE dense_state AS (
    FROM (FROM $first_level UNION ALL BY NAME FROM $first_bitmaps)
    UNION ALL (
        WITH $round
        SELECT *, false AS handed_over FROM $next_level
        UNION ALL BY NAME
        FROM $bitmaps
    )
)
SELECT segment_no, key, ids, count FROM dense_state WHERE NOT handed_over;

-- name: all_levels
-- The frequent itemsets of every size.
--   $sparse_levels, $dense_levels
SELECT segment_no, key, ids, count FROM $sparse_levels WHERE NOT handed_over
UNION ALL
FROM $dense_levels;

-- name: itemsets
-- Subsets are looked up by key, which is exact as long as no two frequent itemsets share one.
--   $levels
--   $all_distinct  of their keys
FROM $levels
WHERE CASE WHEN ($all_distinct) THEN true ELSE error(
    'Two different itemsets have the same 63-bit id. Either two items read the same as text, '
    || 'or this is a very rare coincidence that a higher threshold avoids.'
) END;

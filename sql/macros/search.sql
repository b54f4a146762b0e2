-- Apriori's loop over levels, as two recursions: first sparse, then dense. The work of a round is in itemsets/apriori/.
-- A recursion has one table for its state, so it holds a level's itemsets, and below them what they were counted on.

-- name: level
-- The itemsets that the last round found.
--   $state       the recursion's table
--   $is_level    the condition that picks the itemsets from it
--   $counted_on  the columns of the state's other rows
SELECT * EXCLUDE ($counted_on) FROM $state WHERE $is_level;

-- name: counted_on
-- The rows that the last round's itemsets were counted on, or those that the first round starts with.
--   $state    the recursion's table
--   $columns  the columns of those rows
SELECT $columns FROM $state WHERE ids IS NULL;

-- name: current
-- The members or bitmaps that this round counts on. Only one of the two inputs has rows.
--   $first  the rows that the first round starts with
--   $later  the rows that a later round makes from those of the round before
FROM $first UNION ALL FROM $later;

-- name: looks_large
-- The rows of the input, unchanged, for a step that makes many of each. DuckDB would put those in a hash table, unless
-- it
-- expects billions. The second branch looks like that many, but is empty: no square is 2 modulo 4.
--   $rows  any step
--   $n     the length of each range, whose product the planner expects
FROM $rows
UNION ALL
SELECT any_row.* FROM (FROM $rows LIMIT 1) AS any_row,
    range($n) AS x(i), range($n) AS y(j), range($n) AS z(k)
WHERE i * i % 4 = 2 AND j * j % 4 = 2 AND k * k % 4 = 2;

-- name: sparse_levels
-- The itemsets of each level, for as long as counting inside the baskets is the quicker way. Once it is not, a round
-- hands its level over to dense_levels: its itemsets come once more, marked handed_over.
--   $level_1        the first level's frequent itemsets
--   $first_members  the rows of `first_members`
--   $round          the steps of a round
--   $level, $plan, $next_level, $members  the names of four of those steps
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
--   $sparse_levels  the rows of `sparse_levels`
SELECT * REPLACE (number::BIGINT AS number, prefix::BIGINT AS prefix, joined_with::BIGINT AS joined_with)
FROM $sparse_levels
WHERE handed_over;

-- name: dense_baskets
-- The baskets to draw bitmaps of. Equal baskets are merged only if that leaves far fewer, because a weight takes a bit
-- in several bitmaps.
--   $baskets  the baskets, each with its ranks and weight
--   $merged   the rows of `merged_baskets`
WITH choice AS (
    SELECT (SELECT count(*) FROM $merged) * 8 < (SELECT count(*) FROM $baskets) AS merging
)
SELECT ranks, weight FROM $merged WHERE (SELECT merging FROM choice)
UNION ALL
SELECT ranks, weight FROM $baskets WHERE (SELECT NOT merging FROM choice);

-- name: block_width
-- How many baskets one bitmap holds, in whole bytes. Blocks are even, so a segment's last is not mostly empty.
--   $baskets     the baskets, each with its ranks and weight
--   $thresholds  each segment's baskets and min_count
--   $most        the most bits in a bitmap
SELECT greatest(64, (baskets // (baskets // $most + 1) // 8 + 1) * 8) AS width
FROM (
    SELECT count(*) // CASE WHEN max(weight) > 1 THEN 2 ELSE 1 END // (SELECT count(*) FROM $thresholds) AS baskets
    FROM $baskets
);

-- name: item_bitmaps
-- The items' bitmaps with their unused ends cut off, since bitstring_agg takes only a constant width.
--   $bitmaps  the uncut bitmaps
--   $width    the number of baskets in a block
SELECT * REPLACE (CAST(CAST(bits AS BLOB)[:$width // 8] AS BIT) AS bits) FROM $bitmaps;

-- name: first_bitmaps
-- The bitmaps of the level that was handed over: the baskets that hold every one of an itemset's items.
--   $level         one level's frequent itemsets
--   $items         the frequent items
--   $item_bitmaps  the rows of `item_bitmaps`
SELECT itemset.number, block, any_value(weight) AS weight, bit_and(bits) AS bits
FROM (SELECT number, len(ids) AS size, unnest(ids) AS id FROM $level WHERE generator) AS itemset
JOIN $items AS item USING (id)
JOIN $item_bitmaps AS bitmap ON bitmap.number = item.rank
GROUP BY itemset.number, block
HAVING count(*) = any_value(size);

-- name: found_on_bitmaps
-- The level's itemsets if they still need bitmaps. A level that was handed over came with its own.
--   $level  one level's frequent itemsets
FROM $level WHERE NOT handed_over;

-- name: dense_levels
-- The remaining levels, counted on bitmaps.
--   $first_level           the level that was handed over
--   $first_bitmaps         that level's bitmaps
--   $round                 the steps of a round
--   $next_level, $bitmaps  the names of two of those steps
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
--   $sparse_levels  the rows of `sparse_levels`
--   $dense_levels   the rows of `dense_levels`
SELECT segment_no, key, ids, count FROM $sparse_levels WHERE NOT handed_over
UNION ALL
FROM $dense_levels;

-- name: itemsets
-- The frequent itemsets, or an error if two share a key. Subsets are looked up by key, so keys must be distinct.
--   $levels        the rows of `all_levels`
--   $all_distinct  whether their keys are all distinct
FROM $levels
WHERE CASE WHEN ($all_distinct) THEN true ELSE error(
    'Two different itemsets have the same 63-bit id. Either two items read the same as text, '
    || 'or this is a very rare coincidence that a higher threshold avoids.'
) END;

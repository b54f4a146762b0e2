-- Lines as integers, for counting given itemsets on them.

-- name: with_lower_case_column
-- An item that reads `column=value`, with the column's name in lower case: another source may head it COLUMN.
--   $item     as text
--   $columns  the columns' names in lower case, or NULL if every item has one
CASE
    WHEN contains($item, '=') AND coalesce(list_contains($columns, lower(split_part($item, '=', 1))), true)
    THEN lower(split_part($item, '=', 1)) || substr($item, strpos($item, '='))
    ELSE $item
END;

-- name: in_one_segment
-- Each row with the segment_no 0.
--   $rows  lines without segments
SELECT *, 0 AS segment_no FROM $rows;

-- name: in_segments
-- Each row with the number of its segment, or -1. A value that cannot be converted is not the NULL segment.
--   $rows      the lines
--   $segments  the itemsets' segments, as (segment_no, segment)
--   $segment   the line's segment, converted to the type of those
SELECT line.*, coalesce(known.segment_no, -1) AS segment_no
FROM $rows AS line
LEFT JOIN $segments AS known
    ON (line.segment IS NULL) = (known.segment IS NULL) AND $segment IS NOT DISTINCT FROM known.segment;

-- name: keyed_lines
-- Each line with the key by which its item is matched. Unknown segments keep their values, so that their baskets stay
-- apart.
--   $lines                            in_segments
--   $key                              what two items must share to be the same
--   $group_value, $amount, $customer  the line's columns, or NULL
--   $is_ancestor                      the line's column, or false
--   $lineage                          with levels, the line's item and its ancestors; or else the key
SELECT
    segment_no,
    CASE WHEN segment_no = -1 THEN segment END AS unknown_segment,
    $group_value AS group_value,
    basket,
    $key AS key,
    weight,
    $amount AS amount,
    $is_ancestor AS is_ancestor,
    $lineage AS lineage,
    $customer AS customer
FROM $lines;

-- name: numbered_items
-- The items to look for, numbered from the one with the fewest lines.
--   $wanted  rows of (segment_no, item)
--   $key     what two items must share to be the same
--   $lines   keyed_lines
WITH keyed_items AS (
    SELECT segment_no, item, $key AS key FROM (SELECT DISTINCT segment_no, item FROM $wanted)
),
line_counts AS (
    SELECT segment_no, key, count(*) AS lines FROM $lines GROUP BY segment_no, key
)
SELECT
    CAST(row_number() OVER (ORDER BY coalesce(lines, 0) ASC, segment_no ASC, item ASC) AS INTEGER) AS id,
    segment_no,
    item,
    key,
    coalesce(lines, 0) AS lines
FROM keyed_items
LEFT JOIN line_counts USING (segment_no, key);

-- name: groups
-- The values of `by`, numbered in their order. NULL is one of them.
--   $lines  keyed_lines
SELECT CAST(row_number() OVER (ORDER BY group_value ASC NULLS LAST) AS INTEGER) AS group_no, group_value
FROM (SELECT DISTINCT group_value FROM $lines);

-- name: one_group
-- Without `by`, all baskets are one group, even if there are none.
SELECT 1 AS group_no, NULL AS group_value;

-- name: numbered_baskets
-- Each basket, numbered from 0 in no particular order, so that the first few are a fair sample of all.
--   $lines, $groups  keyed_lines and groups
WITH distinct_baskets AS (
    SELECT segment_no, group_value, basket, CAST(max(weight) AS BIGINT) AS weight
    FROM $lines
    GROUP BY segment_no, unknown_segment, group_value, basket
)
SELECT row_number() OVER () - 1 AS basket_no, segment_no, group_no, own.group_value, basket, weight
FROM distinct_baskets AS own
JOIN $groups AS known ON own.group_value IS NOT DISTINCT FROM known.group_value;

-- name: lines_in_baskets
-- Each line with the number and the weight of its basket.
--   $lines, $baskets  keyed_lines and numbered_baskets
--   $same_group       whether the line is in the basket's group
SELECT basket_no, line.segment_no, group_no, key, basket.weight, amount, is_ancestor, lineage, customer
FROM $lines AS line
JOIN $baskets AS basket ON line.basket = basket.basket AND line.segment_no = basket.segment_no AND $same_group;

-- name: numbered_lines
-- The lines of the wanted items. They are sorted, so that a chunk of baskets reads only its own.
--   $lines, $items  lines_in_baskets and numbered_items
SELECT basket_no, id, amount FROM $lines JOIN $items USING (segment_no, key) ORDER BY basket_no ASC;

-- name: totals
-- N, the baskets of unknown segments, and the wanted items that no basket holds.
--   $baskets, $items  numbered_baskets and numbered_items
SELECT
    coalesce(sum(weight), 0),
    coalesce(sum(weight) FILTER (segment_no = -1), 0),
    (SELECT count(*) FROM $items WHERE lines = 0)
FROM $baskets;

-- Baskets of integers, for the kernels that count in Python.

-- name: items_of_groups
-- Every item of every group and known segment. Each such part of the baskets is a segment here.
--   $lines  lines_in_baskets
SELECT
    CAST(row_number() OVER (ORDER BY group_no ASC, line.segment_no ASC, key ASC) AS INTEGER) AS id,
    CAST(dense_rank() OVER (ORDER BY group_no ASC, line.segment_no ASC) - 1 AS INTEGER) AS segment_no,
    line.segment_no AS own_segment_no,
    group_no,
    key,
    bool_and(is_ancestor) AS is_ancestor
FROM $lines AS line
WHERE key IS NOT NULL AND line.segment_no >= 0
GROUP BY group_no, line.segment_no, key;

-- name: lines_of_groups
-- Each line as the numbers of its basket and its item.
--   $lines, $items  lines_in_baskets and items_of_groups
SELECT basket_no AS basket, id, weight, customer
FROM $lines AS line
JOIN $items AS item ON item.key = line.key AND item.group_no = line.group_no AND own_segment_no = line.segment_no;

-- name: items_by_id
-- Each item's segment and whether it is an ancestor, in the order of the ids.
--   $items  rows of (id, segment_no, is_ancestor)
SELECT segment_no, CAST(is_ancestor AS INTEGER) FROM $items ORDER BY id ASC;

-- name: buyers
-- A number for the buyer of each basket that has one. If its lines name several buyers, the lowest counts.
--   $lines  rows with basket and customer
SELECT basket, dense_rank() OVER (ORDER BY min(customer) ASC) AS buyer
FROM $lines
WHERE customer IS NOT NULL
GROUP BY basket;

-- name: with_buyers
-- Each line with the number of its basket's buyer, or NULL.
--   $lines, $buyers  the lines in integers, and the rows of `buyers`
SELECT * FROM $lines LEFT JOIN $buyers USING (basket);

-- name: batch_lines
-- The lines of one batch.
--   $lines, $columns  the lines in integers, and the columns to read
--   $in_batch         a condition that keeps whole baskets
SELECT $columns FROM $lines WHERE $in_batch;

-- name: batch_counts
-- One batch's counts, to be copied from Arrow into a table.
--   $rows  what a kernel counted in one batch: some keys, and a count
SELECT * FROM $rows;

-- name: summed_counts
-- The counts summed over all batches, in the order of their keys.
--   $rows   batch_counts, of all batches
--   $least  the least sum that is wanted
SELECT * EXCLUDE (count), CAST(sum(count) AS BIGINT) AS total
FROM $rows
GROUP BY ALL
HAVING total >= $least
ORDER BY ALL ASC;

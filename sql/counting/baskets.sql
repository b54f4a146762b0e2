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
--   $rows  lines without segments
SELECT *, 0 AS segment_no FROM $rows;

-- name: in_segments
-- Each row with the number of its segment, or -1. A value that cannot be converted is not the NULL segment.
--   $rows      lines
--   $segments  segment_no, segment: those of the itemsets
--   $segment   the line's segment in their type
SELECT line.*, coalesce(known.segment_no, -1) AS segment_no
FROM $rows AS line
LEFT JOIN $segments AS known
    ON (line.segment IS NULL) = (known.segment IS NULL) AND $segment IS NOT DISTINCT FROM known.segment;

-- name: keyed_lines
-- The lines in the itemsets' terms. Unknown segments keep their values, so that their baskets stay apart.
--   $lines                 in_segments
--   $key                   what two items must share to be the same
--   $group_value, $amount  the line's, or NULL
SELECT
    segment_no,
    CASE WHEN segment_no = -1 THEN segment END AS unknown_segment,
    $group_value AS group_value,
    basket,
    $key AS key,
    weight,
    $amount AS amount
FROM $lines;

-- name: numbered_items
-- The items to look for, numbered from the one with the fewest lines.
--   $wanted  segment_no, item
--   $key     as in keyed_lines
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

-- name: numbered_lines
-- The lines of the wanted items. They are sorted, so that a chunk of baskets reads only its own.
--   $lines, $items, $baskets  keyed_lines, numbered_items and numbered_baskets
--   $same_group               whether the line is in the basket's group
SELECT basket_no, id, amount
FROM $lines AS line
JOIN $items AS item ON line.key = item.key AND line.segment_no = item.segment_no
JOIN $baskets AS basket ON line.basket = basket.basket AND line.segment_no = basket.segment_no AND $same_group
ORDER BY basket_no ASC;

-- name: totals
-- N, the baskets of unknown segments, and the wanted items that no basket holds.
--   $baskets, $items  numbered_baskets and numbered_items
SELECT
    coalesce(sum(weight), 0),
    coalesce(sum(weight) FILTER (segment_no = -1), 0),
    (SELECT count(*) FROM $items WHERE lines = 0)
FROM $baskets;

-- What `print(result)` shows around the rows that excerpt.sql chooses.

-- name: items_covered
-- How many different items occur in the result.
--   $rows, $item_lists  the main table, and its columns of items
--   $exact_item         `item`, compared by its bytes
SELECT count(DISTINCT $exact_item) FROM (SELECT unnest(list_concat($item_lists)) AS item FROM $rows);

-- name: labels_of_some
-- The labels of a few items, and of any other whose label may be taken for one of those. All as text.
--   $labels, $segment  the result's labels, and a row's segment
--   $items             a list of texts
WITH labelled AS (
    SELECT
        CAST($segment AS VARCHAR) AS segment,
        CAST(item AS VARCHAR) AS item,
        label,
        regexp_replace(lower(label), '\s', '', 'g') AS letters
    FROM $labels
    WHERE label IS NOT NULL
)
SELECT segment, item, label
FROM labelled
WHERE letters IN (SELECT letters FROM labelled WHERE item IN (SELECT unnest(CAST($items AS VARCHAR[]))));

-- name: basket_sizes
-- A row for each of a few segments, with its histogram of the baskets' numbers of lines.
--   $run, $segment  the run table, and a row's segment
--   $segments       a list of texts, which may hold NULL
SELECT basket_sizes
FROM $run
WHERE list_position(CAST($segments AS VARCHAR[]), CAST($segment AS VARCHAR)) IS NOT NULL;

-- name: distinct_share
-- The share of the frequent items' lines that do not repeat an item of their basket. It is 1 if no count is stored.
--   $run, $itemsets  the result's tables
--   $segment         a row's segment
WITH items AS (
    SELECT $segment AS segment, unnest(catalogue) AS item, unnest(catalogue_lines) AS lines FROM $run
),
frequent AS (
    SELECT $segment AS segment, items[1] AS item, count FROM $itemsets WHERE size = 1
)
SELECT coalesce(sum(count)::DOUBLE / sum(lines)::DOUBLE, 1)
FROM frequent
JOIN items ON items.item = frequent.item AND items.segment IS NOT DISTINCT FROM frequent.segment;

-- name: first_rows
-- The first rows of an answer, which has no counts to sum up.
--   $rows, $cells, $shown  rows in order, what to show of each, and how many
SELECT $cells FROM $rows LIMIT $shown;

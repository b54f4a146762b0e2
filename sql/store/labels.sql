-- Putting labels beside the items of many rows.

-- name: side_labels
-- The labels of each different list of items. Rules share their sides, so these are far fewer than the rules.
-- An item that has no label stands for itself.
--   $rows, $labels         some rows of a result, and its labels
--   $segment, $item_lists  a row's segment, and a list of its lists of items
--   $items_key, $item_key  `key`, of `items` and of `item`
--   $item_text             `item` as text
WITH sides AS (
    SELECT $segment AS segment, unnest($item_lists) AS items FROM $rows
), distinct_sides AS (
    SELECT $items_key AS key, any_value(segment) AS segment, any_value(items) AS items FROM sides GROUP BY key
), side_items AS (
    SELECT key, segment, unnest(items) AS item, generate_subscripts(items, 1) AS place FROM distinct_sides
)
SELECT key, list(coalesce(label, $item_text) ORDER BY place ASC) AS labels
FROM side_items
LEFT JOIN (SELECT $item_key AS label_key, label FROM $labels) ON label_key = $item_key
GROUP BY key;

-- name: key
-- The key by which items are joined with their labels. It is a number, since no collation can make two numbers equal.
--   $segment, $items  a row's segment, and one item or a list of them
md5_number(json_array($segment, $items));

-- name: in_order
-- The rows with their place, since a join would lose their order.
--   $rows  some rows of a result
SELECT *, row_number() OVER () AS sqlrules_place FROM $rows;

-- name: with_labels
-- The rows with the labels of one more column.
--   $rows, $sides  the rows so far, and the table from `side_labels`
--   $key           `key`, of that column
--   $name          the new column's name
SELECT unlabelled.*, side.labels AS $name FROM $rows AS unlabelled LEFT JOIN $sides AS side ON side.key = $key;

-- name: labelled
-- The rows with their labels, in the order in which they came.
--   $rows, $columns  from `with_labels`, and its columns in their final order
SELECT $columns FROM $rows ORDER BY sqlrules_place ASC;

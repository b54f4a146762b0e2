-- The items of a result's mined source, and which of them may be offered.

-- name: frequent_items
-- Each frequent item, with the number of its baskets.
--   $itemsets        the result's table of itemsets
--   $segment, $item  those columns, compared by their bytes
SELECT $segment AS segment, $item AS item, count AS sold
FROM (SELECT *, items[1] AS item FROM $itemsets WHERE size = 1);

-- name: recorded_items
-- Each item that the run table lists, with the number of its lines.
--   $run             the run table
--   $segment, $item  those columns, compared by their bytes
SELECT $segment AS segment, $item AS item, sold
FROM (SELECT *, unnest(catalogue) AS item, unnest(catalogue_lines) AS sold FROM $run);

-- name: is_ancestor
-- Whether a recorded item is an ancestor, such as a category.
--   $levels  the result's table of items and their ancestors
recorded.item IN (SELECT ancestor FROM $levels);

-- name: is_attribute
-- Whether an item is an attribute of a basket, such as day=Mon.
--   $item, $columns  an item, and a list of the attributes' columns in lower case
(contains($item, '=') AND list_contains($columns, lower(split_part($item, '=', 1))));

-- name: catalogue
-- Every item of the mined source. `sold` counts its baskets or, where the result does not have those, its lines.
--   $recorded, $frequent  the rows of recorded_items and of frequent_items
--   $is_ancestor          the expression is_ancestor, or false
SELECT recorded.segment, recorded.item, coalesce(frequent.sold, recorded.sold) AS sold, $is_ancestor AS is_ancestor
FROM $recorded AS recorded
LEFT JOIN $frequent AS frequent ON frequent.item = recorded.item AND frequent.segment IS NOT DISTINCT FROM recorded.segment;

-- name: is_among
-- Whether a row's item is among some items.
--   $item   the column `item`, in the form in which it is compared
--   $items  a relation with the column `item`
$item IN (SELECT $item FROM $items WHERE item IS NOT NULL);

-- name: as_typed
-- The values of a column as text. A floating-point 39.0, as a frame may have it, also gives 39.
--   $source           the source that `only` names
--   $text, $is_float  its column as text, and whether that holds floating-point numbers
SELECT unnest([$text, CASE WHEN $is_float THEN regexp_replace($text, '\.0$$', '') END]) AS typed FROM $source;

-- name: no_labels
-- An empty table of labels, for a result that has none.
--   $entries  the entries of `exclude`, which lend their types
SELECT item, typed AS label FROM $entries WHERE false;

-- name: excluded_items
-- The items that the run's `exclude` named: by value, by label, or as a whole column such as `income=*`.
--   $entries             the entries of `exclude`, as text (typed) and in the items' type (item)
--   $labels, $catalogue  the result's labels, and the rows of catalogue
--   $fold                `lower` with ignore_case, or nothing
SELECT item FROM $entries
UNION ALL
SELECT item FROM $labels WHERE encode($fold(label)) IN (SELECT encode($fold(typed)) FROM $entries)
UNION ALL
SELECT known.item
FROM $catalogue AS known
JOIN $entries ON ends_with(typed, '=*') AND starts_with(lower(CAST(known.item AS VARCHAR)), lower(typed[:-2]));

-- name: best_sellers
-- The items that may fill an empty place, numbered from the best seller in each segment.
--   $catalogue                 the rows of catalogue
--   $is_allowed, $is_excluded  whether `only` allows an item, and whether `exclude` named it
SELECT segment, item, row_number() OVER (PARTITION BY segment ORDER BY sold DESC, item ASC) AS place
FROM $catalogue
WHERE NOT is_ancestor AND $is_allowed AND NOT $is_excluded;

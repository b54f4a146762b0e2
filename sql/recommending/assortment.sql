-- What a result knows of the items themselves. $segment and $item are those columns, compared by their bytes.

-- name: frequent_items
--   $itemsets, $segment, $item
SELECT $segment AS segment, $item AS item, count AS sold
FROM (SELECT *, items[1] AS item FROM $itemsets WHERE size = 1);

-- name: recorded_items
--   $run, $segment, $item
SELECT $segment AS segment, $item AS item, sold
FROM (SELECT *, unnest(catalogue) AS item, unnest(catalogue_lines) AS sold FROM $run);

-- name: is_ancestor
--   $levels
recorded.item IN (SELECT ancestor FROM $levels);

-- name: catalogue
-- Every item of the mined source. `sold` counts its baskets or, where the result does not have those, its lines.
--   $recorded, $frequent, $is_ancestor
SELECT recorded.segment, recorded.item, coalesce(frequent.sold, recorded.sold) AS sold, $is_ancestor AS is_ancestor
FROM $recorded AS recorded
LEFT JOIN $frequent AS frequent ON frequent.item = recorded.item AND frequent.segment IS NOT DISTINCT FROM recorded.segment;

-- name: is_among
--   $item   what two spellings of an item have in common
--   $items  item
$item IN (SELECT $item FROM $items WHERE item IS NOT NULL);

-- name: as_typed
-- A column as text. A frame's 39.0 is also 39.
--   $source, $text, $is_float
SELECT unnest([$text, CASE WHEN $is_float THEN regexp_replace($text, '\.0$$', '') END]) AS typed FROM $source;

-- name: no_labels
--   $entries
SELECT item, typed AS label FROM $entries WHERE false;

-- name: excluded_items
-- What the run's `exclude` named: by value, by label, or as a whole column such as `income=*`.
--   $entries             typed, item
--   $labels, $catalogue
--   $fold                `lower` with ignore_case, or nothing
SELECT item FROM $entries
UNION ALL
SELECT item FROM $labels WHERE encode($fold(label)) IN (SELECT encode($fold(typed)) FROM $entries)
UNION ALL
SELECT known.item
FROM $catalogue AS known
JOIN $entries ON ends_with(typed, '=*') AND starts_with(lower(CAST(known.item AS VARCHAR)), lower(typed[:-2]));

-- name: best_sellers
--   $catalogue, $is_allowed, $is_excluded
SELECT segment, item, row_number() OVER (PARTITION BY segment ORDER BY sold DESC, item ASC) AS place
FROM $catalogue
WHERE NOT is_ancestor AND $is_allowed AND NOT $is_excluded;

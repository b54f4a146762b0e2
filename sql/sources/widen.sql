-- Each line once for its item and once for each ancestor.
SELECT
    * EXCLUDE (item, $ancestors),
    unnest($nodes) COLLATE "binary" AS item,
    unnest(range($depth + 1)) > 0 AS is_ancestor
FROM $lines

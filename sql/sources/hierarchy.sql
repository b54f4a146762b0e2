-- name: same_row_pairs
-- Two nodes that stand on one source row. A rule such as "milk -> category=dairy" says nothing.
--   $lines      with a column for each ancestor
--   $ancestors  those columns
--   $nodes      a list of the item and its ancestors
WITH row_nodes AS (
    SELECT segment, $nodes AS nodes FROM (SELECT DISTINCT segment, item, $ancestors FROM $lines)
)
SELECT segment, item COLLATE "binary" AS item, unnest(nodes) COLLATE "binary" AS other
FROM (SELECT segment, nodes, unnest(nodes) AS item FROM row_nodes);

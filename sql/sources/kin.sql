-- Two nodes that stand on one source row. A rule such as "milk -> category=dairy" says nothing.
WITH lineages AS (
    SELECT segment, $nodes AS nodes FROM (SELECT DISTINCT segment, item, $ancestors FROM $lines)
)
SELECT segment, item COLLATE "binary" AS item, unnest(nodes) COLLATE "binary" AS other
FROM (SELECT segment, nodes, unnest(nodes) AS item FROM lineages)

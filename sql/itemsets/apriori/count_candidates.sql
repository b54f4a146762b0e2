-- Count the candidates on bitmaps. If a subset counts the same as one of its own subsets, the candidate
-- counts the same as its rarest subset, and needs no counting (Bastide et al., "Pascal", 2000).
WITH candidate AS MATERIALIZED ($candidates)
-- A sibling that is in all of the parent's baskets takes none away from the other.
SELECT a.no AS a, b.no AS b, least(a.count, b.count) AS count, false AS free
FROM (FROM $level WHERE $in_chunk) AS a
JOIN $level AS b ON a.parent = b.parent AND b.last < a.last
WHERE greatest(a.count, b.count) = a.parent_count
UNION ALL
SELECT a, b, least_subset_count, false
FROM candidate
WHERE NOT subsets_free
UNION ALL
SELECT
    a,
    b,
    CAST(sum(parent.weight * bit_count(parent.bits & item.bits)) AS BIGINT) AS total,
    total < any_value(least_subset_count)
FROM candidate
JOIN $parents AS parent ON parent.no = candidate.a
JOIN $items AS item ON item.slot = parent.block + candidate.last
WHERE subsets_free
GROUP BY a, b

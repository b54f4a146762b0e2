-- The candidate join, made inside each basket: a candidate that no basket holds is never formed.
SELECT a, b, CAST($total AS BIGINT) AS count, true AS free
FROM (SELECT a, unnest(earlier) AS b, weight FROM ($held) WHERE $in_chunk)
GROUP BY a, b
HAVING $total + $giants_weight >= (SELECT min(min_count) FROM $level)

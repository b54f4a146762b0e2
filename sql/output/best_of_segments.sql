-- The best rules of each of the largest segments, with the segment's N.
SELECT rule.*, largest.baskets
FROM (SELECT * REPLACE ($segment AS segment) FROM $rules) AS rule
JOIN (FROM ($segments) ORDER BY baskets DESC, segment ASC NULLS LAST LIMIT $shown) AS largest
    ON rule.segment IS NOT DISTINCT FROM largest.segment
QUALIFY row_number() OVER (PARTITION BY rule.segment ORDER BY $best_first) <= $among

-- Each segment, numbered from 0, with its N. A source without baskets still has one, of none.
SELECT
    CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
    segment,
    CAST(least(coalesce(sum(weight), 0), 9e18::HUGEINT) AS BIGINT) AS baskets
FROM (SELECT 1) LEFT JOIN $sizes ON true
GROUP BY segment

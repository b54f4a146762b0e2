-- The sums that every later stage reads, wherever the baskets are.

-- name: item_counts
-- Lines per item. Repeated lines count here, so an item that is rare now is surely infrequent.
--   $lines
--   $segment  the column, or NULL
--   $total    of the lines' weights
SELECT $segment AS segment, item, $total AS count
FROM $lines
WHERE item IS NOT NULL
GROUP BY ALL;

-- name: segments
-- Each segment, numbered from 0, with its N. A source without baskets still has one, of none.
--   $sizes  (segment, lines, baskets, weight)
SELECT
    CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
    segment,
    CAST(least(coalesce(sum(weight), 0), 9e18::HUGEINT) AS BIGINT) AS baskets
FROM (SELECT 1) LEFT JOIN $sizes ON true
GROUP BY segment;

-- name: size_histogram
-- How many baskets have each number of lines, over all segments, longest first.
--   $sizes
SELECT lines, sum(baskets), sum(weight) FROM $sizes GROUP BY lines ORDER BY lines DESC;

-- name: all_distinct
-- Whether a hash tells all rows apart.
--   $table, $value
SELECT count(DISTINCT $value) = count(*) FROM $table;

-- These blocks make the sums that every later stage reads, whether the baskets are in DuckDB or on a cluster.

-- name: item_counts
-- Each row counts the lines of one item. Repeated lines count here, so an item that is rare now is surely infrequent.
--   $lines    the lines of the baskets
--   $segment  the segment column, or NULL
--   $total    the aggregate that counts lines by their weights
SELECT $segment AS segment, item, $total AS count
FROM $lines
WHERE item IS NOT NULL
GROUP BY ALL;

-- name: segments
-- Each row is a segment, numbered from 0, with its number of baskets. A source without baskets has one empty segment.
--   $sizes  the baskets by size: (segment, lines, baskets, weight)
SELECT
    CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
    segment,
    CAST(least(coalesce(sum(weight), 0), 9e18::HUGEINT) AS BIGINT) AS baskets
FROM (SELECT 1) LEFT JOIN $sizes ON true
GROUP BY segment;

-- name: size_histogram
-- Each row counts the baskets that have one number of lines, over all segments. The longest come first.
--   $sizes  the baskets by size: (segment, lines, baskets, weight)
SELECT lines, sum(baskets), sum(weight) FROM $sizes GROUP BY lines ORDER BY lines DESC;

-- name: all_distinct
-- One row says whether a value, such as a hash, is different in every row of a table.
--   $table  the table to check
--   $value  the expression for the value
SELECT count(DISTINCT $value) = count(*) FROM $table;

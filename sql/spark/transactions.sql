-- These blocks work on the sums that Spark sends to DuckDB. They see no basket.

-- name: sizes
-- Each row counts the baskets of one segment that have one number of lines.
--   $summary  the summary of the baskets, from Spark
--   $segment  the segment column, or NULL
--   $keyless  the value of `lines` that marks rows without a basket key
SELECT $segment AS segment, CAST(lines AS BIGINT) AS lines, baskets, CAST(weight AS HUGEINT) AS weight
FROM $summary
WHERE lines <> $keyless;

-- name: skipped_rows
-- Each row counts a segment's source rows that have no basket key.
--   $summary  the summary of the baskets, from Spark
--   $segment  the segment column, or NULL
--   $keyless  the value of `lines` that marks rows without a basket key
SELECT $segment AS segment, baskets AS rows FROM $summary WHERE lines = $keyless;

-- name: codes
-- Each item of each segment gets a code, by which the driver and the executors refer to it.
--   $item_counts  (segment, item, count) in all baskets
--   $segments     the numbered segments, with their numbers of baskets
SELECT CAST(row_number() OVER () AS INTEGER) AS code, counted.*, segment_no, baskets
FROM $item_counts AS counted
JOIN $segments AS segments ON counted.segment IS NOT DISTINCT FROM segments.segment;

-- name: column_codes
-- Each distinct line gets the code of what stands in one of its columns: the item, or an ancestor.
--   $distinct_lines  the distinct lines, from Spark
--   $codes           the rows of codes
--   $number          the column that numbers them
--   $segment         the segment column, or NULL
--   $node            the expression for a line's item or ancestor
WITH line AS (
    SELECT $number AS number, $segment AS segment, $node AS item FROM $distinct_lines
)
SELECT line.number, codes.code
FROM line
JOIN $codes AS codes ON line.item = codes.item AND line.segment IS NOT DISTINCT FROM codes.segment;

-- name: listed_codes
-- These are the codes of the items in a list.
--   $codes   the rows of codes
--   $listed  the items of the list
SELECT code FROM $codes SEMI JOIN $listed USING (item);

-- name: decoded_counts
-- Each row is a count from the executors, with the segment and item in place of the code.
--   $codes   the rows of codes
--   $counts  (code, count), from the executors
SELECT segment, item, counts.count FROM $codes JOIN $counts AS counts USING (code);

-- name: ranks
-- Each row is the rank of a code, or 0 if its item cannot be frequent. The rows are in the order of the codes.
--   $codes  the rows of codes
--   $items  the numbered frequent items
SELECT coalesce(rank, 0) FROM $codes LEFT JOIN $items USING (segment_no, item) ORDER BY code ASC;

-- name: ids
-- Each row is the id of a code among all items. The rows are in the order of the codes.
--   $codes  the rows of codes
--   $items  all items, numbered
SELECT id FROM $codes JOIN $items USING (segment_no, item) ORDER BY code ASC;

-- name: commonest_item
-- One row says how many baskets hold the item with the most lines, and how many baskets its segment has.
--   $codes   the rows of codes
--   $counts  (code, count), from the executors
SELECT counts.count, baskets
FROM $codes AS codes
JOIN $counts AS counts USING (code)
ORDER BY codes.count DESC, item ASC
LIMIT 1;

-- name: commonest_code
-- One row has the code of the item with the highest count.
--   $codes   the rows of codes
--   $counts  (code, count), from the executors
SELECT code FROM $codes JOIN $counts AS counts USING (code) ORDER BY counts.count DESC, item ASC LIMIT 1;

-- name: best_partner
-- This finds the commonest other item in the baskets of one item. At most one row gives the pair's count, the partner's
-- count, and the number of baskets in their segment.
--   $codes   the rows of codes
--   $code    the code of that one item
--   $counts  (code, count) in its baskets
SELECT counts.count, least(codes.count, baskets), baskets
FROM $codes AS codes
JOIN $counts AS counts USING (code)
WHERE code <> $code
ORDER BY counts.count DESC, item ASC
LIMIT 1;

-- What DuckDB does with the sums that Spark sends. No basket is among them.

-- name: sizes
-- How many baskets of each segment have each number of lines.
--   $summary, $segment
--   $keyless  what stands for the number of lines of rows without a basket key
SELECT $segment AS segment, CAST(lines AS BIGINT) AS lines, baskets, CAST(weight AS HUGEINT) AS weight
FROM $summary
WHERE lines <> $keyless;

-- name: skipped_rows
-- How many rows of each segment have no basket key.
--   $summary, $segment, $keyless
SELECT $segment AS segment, baskets AS rows FROM $summary WHERE lines = $keyless;

-- name: codes
-- A number for each item of each segment, by which the driver and the executors speak of it.
--   $item_counts, $segments
SELECT CAST(row_number() OVER () AS INTEGER) AS code, counted.*, segment_no, baskets
FROM $item_counts AS counted
JOIN $segments AS segments ON counted.segment IS NOT DISTINCT FROM segments.segment;

-- name: column_codes
-- For each distinct line, the code of what stands in one of its columns: the item, or an ancestor.
--   $distinct_lines, $codes
--   $number, $segment, $node  of a distinct line
WITH line AS (
    SELECT $number AS number, $segment AS segment, $node AS item FROM $distinct_lines
)
SELECT line.number, codes.code
FROM line
JOIN $codes AS codes ON line.item = codes.item AND line.segment IS NOT DISTINCT FROM codes.segment;

-- name: listed_codes
--   $codes, $listed
SELECT code FROM $codes SEMI JOIN $listed USING (item);

-- name: decoded_counts
--   $codes
--   $counts  (code, count), from the executors
SELECT segment, item, counts.count FROM $codes JOIN $counts AS counts USING (code);

-- name: ranks
-- The rank of each code, or 0 if its item cannot be frequent.
--   $codes, $items
SELECT coalesce(rank, 0) FROM $codes LEFT JOIN $items USING (segment_no, item) ORDER BY code ASC;

-- name: ids
-- The id of each code among all items.
--   $codes, $items
SELECT id FROM $codes JOIN $items USING (segment_no, item) ORDER BY code ASC;

-- name: commonest_item
-- The count of the item with the most lines, and its segment's N.
--   $codes, $counts
SELECT counts.count, baskets
FROM $codes AS codes
JOIN $counts AS counts USING (code)
ORDER BY codes.count DESC, item ASC
LIMIT 1;

-- name: commonest_code
--   $codes, $counts
SELECT code FROM $codes JOIN $counts AS counts USING (code) ORDER BY counts.count DESC, item ASC LIMIT 1;

-- name: best_partner
-- Among the baskets of one item, the commonest other item: the pair's count, the partner's count, and N.
--   $codes
--   $code, $counts  that item, and the counts in its baskets
SELECT counts.count, least(codes.count, baskets), baskets
FROM $codes AS codes
JOIN $counts AS counts USING (code)
WHERE code <> $code
ORDER BY counts.count DESC, item ASC
LIMIT 1;

-- The baskets that were mined, read once more. Values are compared as text, as a file may stand in for a frame.

-- name: read_segments
-- The segments as they were read now, for those that are on the page.
--   $read, $name  the segments of the transactions, and one's value as text
--   $segments     page_segments
SELECT page.segment_no, read.segment_no AS read_segment_no, read.segment, read.baskets
FROM (SELECT *, $name AS name FROM $read) AS read
JOIN $segments AS page ON encode(page.name) IS NOT DISTINCT FROM encode(read.name);

-- name: same_baskets
-- Whether each segment has as many baskets as were mined.
--   $segments, $read_segments  page_segments and read_segments
SELECT NOT EXISTS (SELECT segment_no, baskets FROM $segments EXCEPT SELECT segment_no, baskets FROM $read_segments);

-- name: same_lines
-- Whether each item has as many lines as were mined.
--   $run, $segment, $segments     the run table, a row's segment, and page_segments
--   $item_counts, $read_segments  the items' lines as they were read now, and read_segments
--   $mined_text, $read_text       `item` as text, for the type that it has in either
WITH catalogue AS (
    SELECT $segment AS segment, unnest(catalogue) AS item, unnest(catalogue_lines) AS lines FROM $run
),
as_mined AS (
    SELECT segment_no, encode($mined_text), lines
    FROM catalogue
    JOIN $segments AS page ON page.segment IS NOT DISTINCT FROM catalogue.segment
),
as_read AS (
    SELECT segment_no, encode($read_text), count
    FROM $item_counts AS counted
    JOIN $read_segments AS read ON read.segment IS NOT DISTINCT FROM counted.segment
)
SELECT NOT EXISTS (FROM as_mined EXCEPT FROM as_read) AND NOT EXISTS (FROM as_read EXCEPT FROM as_mined);

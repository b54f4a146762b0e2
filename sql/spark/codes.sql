-- A number for each item of each segment, by which the driver and the executors speak of it.
SELECT CAST(row_number() OVER () AS INTEGER) AS code, counted.*, segment_no, baskets
FROM $item_counts AS counted
JOIN $segments AS segments ON counted.segment IS NOT DISTINCT FROM segments.segment

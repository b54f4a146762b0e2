-- The segments that were mined, numbered in their order.
(
    SELECT CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) AS INTEGER) AS segment_no, segment
    FROM (SELECT $segment AS segment FROM $run)
)

-- How the result was made: a row for each segment. The times are filled in at the end.
SELECT
    $segment
    $format AS format,
    $version AS version,
    NULL::TIMESTAMP AS finished_at,
    $source AS source,
    CAST($options AS JSON) AS options,
    baskets,
    coalesce(skipped.rows, 0) AS skipped_rows,
    min_count,
    $engine AS engine,
    CAST($itemsets AS BIGINT) AS itemsets,
    CAST($rules AS BIGINT) AS rules,
    NULL::DOUBLE AS seconds
FROM $segments AS segments
LEFT JOIN ($skipped) AS skipped(of_segment, rows) ON skipped.of_segment IS NOT DISTINCT FROM segments.segment
ORDER BY segment_no ASC

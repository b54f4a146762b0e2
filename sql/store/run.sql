-- How the result was made: a row for each segment. The times are filled in at the end.
SELECT
    segment,
    $source AS source,
    CAST($options AS JSON) AS options,
    baskets,
    coalesce(skipped.rows, 0) AS skipped_rows,
    min_count,
    $engine AS engine,
    CAST($itemsets AS BIGINT) AS itemsets,
    CAST($rules AS BIGINT) AS rules,
    CAST($files AS VARCHAR[]) AS source_files,
    catalogue
FROM $segments AS segments
LEFT JOIN $skipped AS skipped(of_segment, rows) ON skipped.of_segment IS NOT DISTINCT FROM segments.segment
LEFT JOIN (
    SELECT segment, list(item ORDER BY count DESC, item ASC) FROM $item_counts GROUP BY segment
) AS seen(of_segment, catalogue) ON seen.of_segment IS NOT DISTINCT FROM segments.segment
ORDER BY segment_no ASC

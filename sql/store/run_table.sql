-- The table that says how a result was made.

-- name: run
-- How the result was made: a row for each segment. Publishing adds the times.
--   $segments                       a row for each segment, with any columns that the analysis adds
--   $skipped, $item_counts, $sizes  each segment's skipped rows, lines of each item, and baskets of each size
--   $source, $files, $options       the source's description, its files, and the options as JSON
WITH seen AS (
    SELECT
        segment,
        list(item ORDER BY count DESC, item ASC) AS catalogue,
        list_reverse_sort(list(CAST(count AS BIGINT))) AS catalogue_lines
    FROM $item_counts
    GROUP BY segment
),
histograms AS (
    SELECT segment, list({'lines': lines, 'baskets': CAST(weight AS BIGINT)} ORDER BY lines ASC) AS basket_sizes
    FROM $sizes
    GROUP BY segment
)
SELECT
    own.*,
    $source AS source,
    CAST($options AS JSON) AS options,
    coalesce(skipped.rows, 0) AS skipped_rows,
    CAST($files AS VARCHAR[]) AS source_files,
    catalogue,
    catalogue_lines,
    basket_sizes
FROM $segments AS own
LEFT JOIN $skipped AS skipped ON skipped.segment IS NOT DISTINCT FROM own.segment
LEFT JOIN seen ON seen.segment IS NOT DISTINCT FROM own.segment
LEFT JOIN histograms ON histograms.segment IS NOT DISTINCT FROM own.segment
ORDER BY segment_no ASC;

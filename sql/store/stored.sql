-- Reading a stored result.

-- name: format
-- The format in which a result is stored, or 0 if its run table is empty.
--   $run  the run table
SELECT coalesce(max(format), 0) FROM $run;

-- name: run
-- The run table as one row, or none if it is empty. A column that its kind or format lacks reads as NULL.
--   $run  the run table
WITH complete AS (
    SELECT * FROM $run
    UNION ALL BY NAME
    SELECT NULL::VARCHAR[] AS source_files, NULL::VARCHAR AS engine, NULL::BIGINT AS itemsets, NULL::BIGINT AS rules
    WHERE false
)
SELECT
    max(finished_at),
    coalesce(any_value(source), ''),
    coalesce(any_value(source_files), []),
    CAST(any_value(options) AS VARCHAR),
    any_value(engine),
    max(seconds),
    count(*),
    sum(baskets),
    sum(skipped_rows),
    sum(itemsets),
    sum(rules)
FROM complete
HAVING count(*) > 0;

-- name: sorted_rows
-- The rows of one part in their order.
--   $rows, $keys  one part of a result, and its order
SELECT * FROM $rows ORDER BY $keys;

-- Recognising a result in format 1.

-- name: run
-- One row with the result's kind, its number of rows, its options and its time, or no row if the format is not 1.
--   $run  a table that has the columns of a run table
SELECT
    CASE WHEN count(rules) > 0 THEN 'rules' ELSE 'itemsets' END,
    coalesce(sum(TRY_CAST(rules AS BIGINT)), sum(TRY_CAST(itemsets AS BIGINT))),
    CAST(any_value(options) AS VARCHAR),
    CAST(max(finished_at) AS VARCHAR)
FROM $run
HAVING max(TRY_CAST(format AS INTEGER)) = 1;

-- name: commented_columns
-- The columns of a table that have a comment, as each one that sqlrules wrote does.
--   $catalog, $schema, $table  the parts of the table's name
SELECT column_name
FROM duckdb_columns()
WHERE database_name = $catalog AND schema_name = $schema AND table_name = $table AND comment IS NOT NULL
ORDER BY column_index ASC;

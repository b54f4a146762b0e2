-- The frame of sql/sqlrules.sql.

-- name: version_check
-- DuckDB 1.4 would run out of memory while it parses the macros, and many clients parse a whole file before they run
-- any of it. So the parser itself must stop here. That of 1.4 refuses a repeated field, and prints its name. Later ones
-- leave that check until a step is used, which this one never is.
SET VARIABLE sqlrules_version_check = (
    WITH unused AS (
        SELECT NULL::STRUCT("sqlrules needs DuckDB 1.5 or later" INTEGER, "sqlrules needs DuckDB 1.5 or later" INTEGER)
    )
    SELECT true
);

-- name: end_version_check
-- Remove the variable that the version check has set.
RESET VARIABLE sqlrules_version_check;

-- name: sqlrules_needs_duckdb_1_5
-- No step reads this. DuckDB 1.4 cannot parse the type, and so stops here if its client went on after the first error.
SELECT NULL::BIT(1);

-- name: sqlrules_mine
-- Association rules, with the columns of the table `rules`.
--
--     FROM sqlrules_mine('sales', 'order_id', 'product', min_support := 0.01, min_confidence := 0.5);
--
-- The source is a table, view, CTE or file with one row for each item of a basket. NULL stands for the default.
--     min_support     least fraction of baskets; without min_baskets, 0.01 and 2 baskets
--     min_baskets     least number of baskets; with segment_column, 2
--     min_confidence  least confidence; 0.5
--     min_lift        least lift
--     max_length      most items in all
--     max_consequent  most items on the right side
--     segment_column  a column whose values are each mined apart
--     max_results     more itemsets or rules than this are refused; 20 million
--   $temp, $macro    TEMP or nothing, and the macro's name
--   $revision        the name of an unused parameter, which marks the macro as ours and says how new it is
--   $steps, $result  a WITH chain, and the query below it
CREATE OR REPLACE $temp MACRO $macro(
    source, basket_column, item_column,
    min_support := NULL, min_baskets := NULL, min_confidence := NULL, min_lift := NULL, max_length := NULL,
    max_consequent := NULL, segment_column := NULL, max_results := NULL, $revision := NULL
) AS TABLE
WITH $steps
$result;

-- name: sqlrules_itemsets
-- Frequent itemsets, with the columns of the table `itemsets`. The arguments are those of sqlrules_mine.
--
--     FROM sqlrules_itemsets('sales', 'order_id', 'product', min_support := 0.01);
--
-- Its steps are the first ones of sqlrules_mine. A macro that called another would not find it under an ATTACH alias.
--   $temp            TEMP or nothing
--   $macro           the macro's name
--   $revision        the name of an unused parameter, which marks the macro as ours and says how new it is
--   $steps, $result  a WITH chain, and the query below it
CREATE OR REPLACE $temp MACRO $macro(
    source, basket_column, item_column,
    min_support := NULL, min_baskets := NULL, max_length := NULL, segment_column := NULL, max_results := NULL,
    $revision := NULL
) AS TABLE
WITH $steps
$result;

-- name: result
-- The rows that a macro returns. They have the column segment only if segment_column was given.
--   $rows     the decoded rules or itemsets
--   $columns  the columns to return
SELECT COLUMNS(lambda name: name <> 'segment' OR segment_column IS NOT NULL)
FROM (SELECT segment, $columns FROM $rows);

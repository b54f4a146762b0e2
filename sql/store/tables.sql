-- Writing one object of a result. All of them are written in one transaction.

-- name: finished_run
-- The run table, with the columns that are known only when it is written.
--   $run                                its other columns
--   $format, $version, $now, $seconds   the stored format, the release, the time in UTC and the run's duration
SELECT *, $format AS format, $version AS version, CAST($now AS TIMESTAMP) AS finished_at, $seconds AS seconds
FROM $run;

-- name: create_table
-- Create an empty table that carries the mark.
--   $temp, $table  TEMP or nothing, and the table's full name
--   $columns       their names and types
--   $mark          a condition that is always true, by which sqlrules knows the table as its own
CREATE $temp TABLE $table (
    $columns,
    CHECK ($mark)
);

-- name: fill_table
-- Fill a new table.
--   $table, $query  the table's full name, and the query for its rows
INSERT INTO $table
$query;

-- name: create_view
-- Create a view that carries the mark.
--   $temp, $view  TEMP or nothing, and the view's full name
--   $mark         a condition that is always true, by which sqlrules knows the view as its own
--   $options      WITH (DEFER_BINDING), or nothing
--   $query        a query from views.sql
CREATE $temp VIEW $view $options AS
SELECT * FROM (
    $query
)
WHERE $mark;

-- name: comment_on_column
-- Explain a column in the catalog.
--   $table, $column, $comment  the table or view, its column, and the text
COMMENT ON COLUMN $table.$column IS $comment;

-- name: comment_on
-- Explain a table or view in the catalog.
--   $what             TABLE or VIEW
--   $table, $comment  its full name, and the text
COMMENT ON $what $table IS $comment;

-- Writing one object of a result. All of them are written in one transaction.

-- name: finished_run
-- The run table, with what only the writing knows.
--   $run                                its other columns
--   $format, $version, $now, $seconds   the stored format, the release, the time in UTC and the run's duration
SELECT *, $format AS format, $version AS version, CAST($now AS TIMESTAMP) AS finished_at, $seconds AS seconds
FROM $run;

-- name: create_table
--   $temp, $table  TEMP or nothing, and the table's full name
--   $columns       their names and types
--   $mark          a condition that is always true, by which sqlrules knows the table as its own
CREATE $temp TABLE $table (
    $columns,
    CHECK ($mark)
);

-- name: fill_table
--   $table, $query
INSERT INTO $table
$query;

-- name: create_view
--   $temp, $view, $mark  as for a table
--   $options             WITH (DEFER_BINDING), or nothing
--   $query               see views.sql
CREATE $temp VIEW $view $options AS
SELECT * FROM (
    $query
)
WHERE $mark;

-- name: comment_on_column
--   $table, $column, $comment
COMMENT ON COLUMN $table.$column IS $comment;

-- name: comment_on
--   $what             TABLE or VIEW
--   $table, $comment
COMMENT ON $what $table IS $comment;

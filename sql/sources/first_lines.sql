-- Fields that stand on each basket's first line only.

-- name: first_rows
-- Enough of a table or a frame to judge by.
--   $source  the user's rows
SELECT * FROM $source LIMIT 10_000;

-- name: has_blanks
--   $rows, $column  a source, and one of its columns
SELECT count($column) < count(*) FROM $rows;

-- name: is_on_first_lines_only
-- Whether no basket has two values in a column, and those of several lines have theirs on the first.
-- Nearly all will do, as a caller's settings may let DuckDB read parts of a source out of order.
--   $rows, $column  a source, and one of its columns
--   $key            a row's basket key
SELECT max(given) = 1 AND avg(CAST(is_first AS INTEGER)) FILTER (lines > 1) > 0.95
FROM (
    SELECT count(*) AS lines, count(*) FILTER (is_given) AS given, min(place) FILTER (is_given) = min(place) AS is_first
    FROM (SELECT $key AS basket, $column IS NOT NULL AS is_given, row_number() OVER () AS place FROM $rows)
    GROUP BY basket
);

-- name: fill_down
-- Give all lines of a basket the value that one of them has.
--   $cells, $column  a file's table, and one of its columns
--   $key             a row's basket key
UPDATE $cells SET $column = given.sqlrules_value
FROM (SELECT $key AS sqlrules_key, $column AS sqlrules_value FROM $cells WHERE $column IS NOT NULL) AS given
WHERE $key = given.sqlrules_key AND $column IS NULL;

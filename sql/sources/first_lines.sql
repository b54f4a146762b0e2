-- Fields that stand on each basket's first line only.

-- name: first_rows
-- The first rows of a table or a frame, which are enough to see how its columns are filled.
--   $source  the user's rows
SELECT * FROM $source LIMIT 10_000;

-- name: has_blanks
-- Whether a column holds any NULL.
--   $rows, $column  a source, and one of its columns
SELECT count($column) < count(*) FROM $rows;

-- name: on_first_lines
-- Two counts of the baskets with several lines: those with the column's value on their first line, and all of them.
-- There is no row if some basket has two values, or unless over 95% of the values stand on first lines. The margin is
-- there because a caller's settings may let DuckDB read parts of a source out of order.
--   $rows, $column  a source, and one of its columns
--   $key            a row's basket key
SELECT count(*) FILTER (lines > 1 AND is_first), count(*) FILTER (lines > 1)
FROM (
    SELECT count(*) AS lines, count(*) FILTER (is_given) AS given, min(place) FILTER (is_given) = min(place) AS is_first
    FROM (SELECT $key AS basket, $column IS NOT NULL AS is_given, row_number() OVER () AS place FROM $rows)
    GROUP BY basket
)
HAVING max(given) = 1 AND avg(CAST(is_first AS INTEGER)) FILTER (lines > 1) > 0.95;

-- name: fill_down
-- Give all lines of a basket the value that one of them has.
--   $cells, $column  a file's table, and one of its columns
--   $key             a row's basket key
UPDATE $cells SET $column = given.sqlrules_value
FROM (SELECT $key AS sqlrules_key, $column AS sqlrules_value FROM $cells WHERE $column IS NOT NULL) AS given
WHERE $key = given.sqlrules_key AND $column IS NULL;

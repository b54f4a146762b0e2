-- What `explore` looks up in an export, to choose its options and to describe it.

-- name: marks
-- The values of a column that mark a line as void, in lower case.
--   $source, $column  the export, and one of its columns
--   $pattern          what such a value looks like
SELECT mark
FROM (SELECT DISTINCT lower(CAST($column AS VARCHAR)) AS mark FROM $source)
WHERE regexp_full_match(mark, $pattern)
ORDER BY mark ASC;

-- name: only_on_first_lines
-- Whether a column is blank on every line that is not the first of its basket.
--   $source, $column, $key  the export, one of its columns, and the columns of its basket key
SELECT coalesce(bool_and(is_first), true)
FROM (
    SELECT CAST($column AS VARCHAR) AS mark, row($key) IS DISTINCT FROM lag(row($key)) OVER () AS is_first
    FROM $source
)
WHERE mark <> '';

-- name: charges
-- The items whose commonest name is that of a charge, such as postage, each with that name. The commonest come first.
--   $source        the export
--   $item, $label  its columns of items and of their names, which may be the same
--   $pattern       the whole names of charges, in lower case
SELECT item, arg_max(label, (lines, label)) AS name
FROM (
    SELECT CAST($item AS VARCHAR) AS item, CAST($label AS VARCHAR) AS label, count(*) AS lines
    FROM $source
    GROUP BY ALL
)
WHERE item IS NOT NULL
GROUP BY item
HAVING regexp_full_match(lower(trim(name)), $pattern)
ORDER BY sum(lines) DESC, item ASC;

-- name: lines_left_out
-- How many rows a condition leaves out.
--   $source   the export
--   $staying  the condition, as a WHERE or QUALIFY clause
SELECT (SELECT count(*) FROM $source) - count(*) FROM (SELECT 1 FROM $source $staying);

-- name: size_limit
-- The number of lines above which an order is giant, and the share of the orders that are.
--   $source, $key    the export, and the columns of its basket key
--   $times, $least   the limit is so many times the median, and at least so much
SELECT any_value(size_limit), avg(CAST(lines > size_limit AS INTEGER))
FROM (
    SELECT lines, greatest($times * quantile_disc(lines, 0.5) OVER (), $least) AS size_limit
    FROM (SELECT count(*) AS lines FROM $source GROUP BY $key)
);

-- name: distinct_items
-- How many different items the segments have between them.
--   $item_counts  segment, item, count
SELECT count(DISTINCT item) FROM $item_counts;

-- name: period
-- The first and the last day of the sales.
--   $lines  the lines, with their time
SELECT CAST(CAST(min("time") AS DATE) AS VARCHAR), CAST(CAST(max("time") AS DATE) AS VARCHAR) FROM $lines;

-- name: commonest_pairs
-- The pairs of the 200 commonest items that the most baskets hold.
--   $lines, $name  the lines, and a line's readable name
--   $usable        whether `exclude` allows an item
--   $shown         the most pairs to give
WITH common AS (
    SELECT item, mode($name) AS name
    FROM $lines
    WHERE item IS NOT NULL AND $usable
    GROUP BY item
    ORDER BY count(*) DESC, item ASC
    LIMIT 200
),
held AS (
    SELECT DISTINCT segment, basket, item, name, weight FROM $lines JOIN common USING (item)
)
SELECT one.name, other.name, CAST(sum(one.weight) AS BIGINT) AS baskets
FROM held AS one
JOIN held AS other ON one.basket = other.basket AND one.segment IS NOT DISTINCT FROM other.segment
WHERE one.item < other.item
GROUP BY one.item, other.item, one.name, other.name
ORDER BY baskets DESC, one.name ASC, other.name ASC
LIMIT $shown;

-- name: database_path
-- The file of the connection's own database, which is NULL for one in memory.
SELECT path FROM duckdb_databases() WHERE database_name = current_database();

-- name: case_is_noise
-- Whether some items differ only in letter case, and most such items have the same name whatever their case.
--   $source        the export
--   $item, $label  its columns of items and of their names, which may be the same
SELECT coalesce(avg(CAST(names = 1 AS INTEGER)) > 0.5, false)
FROM (
    SELECT count(DISTINCT lower(name)) AS names
    FROM (SELECT $item COLLATE "binary" AS item, mode(CAST($label AS VARCHAR)) AS name FROM $source GROUP BY 1)
    GROUP BY lower(item)
    HAVING count(*) > 1
);

-- Sources in which a row holds a whole basket: as a list, as one-hot columns, or as a record of attributes.

-- name: numbered
-- Each row with its position. A window without an order runs on one thread, in the order of the rows.
--   $source    rows that have no basket key
--   $position  the new column's name
SELECT *, row_number() OVER () AS $position FROM $source;

-- name: first_baskets
-- The items of the first rows, as text.
--   $source, $items  rows that are baskets, and the list of a row's items
SELECT list_filter(CAST($items AS VARCHAR[]), lambda item: item IS NOT NULL) FROM $source LIMIT 200;

-- name: without_padding
-- A list of items with NULL in place of the text that only fills it.
--   $items, $mark  a list of text, and the padding
list_transform($items, lambda sqlrules_item: nullif(sqlrules_item, $mark));

-- name: row_for_each_record
-- Each row once for each record in one of its lists. The list's column then holds that record.
--   $source, $column  any rows, and their list of records
--   $records          the expression `unnested` on that list
SELECT * REPLACE ($records AS $column) FROM $source;

-- name: kept_rows
-- The rows that meet `where`.
--   $source, $where  any rows, and the user's condition as a clause
SELECT * FROM $source $where;

-- name: cell_number
-- A one-hot cell as a number, which is 0 if it holds none.
--   $cell  a number or text
coalesce(nullif(TRY_CAST($cell AS DOUBLE), 'NaN'::DOUBLE), 0);

-- name: first_above_one
-- One row with a number above 1. Marks of 0 and 1 alone hold no totals.
--   $rows, $cells  one-hot rows, and a list of some of their numbers
SELECT true FROM $rows WHERE list_max($cells) > 1 LIMIT 1;

-- name: total_columns
-- Whether, in all the first rows, the first number is the sum of the others, whether the last one is, and whether the
-- last one is above zero wherever another is.
--   $rows, $cells  one-hot rows, and a list of their numbers
--   $fewest        the fewest rows from which to judge a sum
SELECT
    count(*) >= $fewest AND max(total) > 2 AND bool_and(abs(2 * cells[1] - total) < 1e-6),
    count(*) >= $fewest AND max(total) > 2 AND bool_and(abs(2 * cells[-1] - total) < 1e-6),
    bool_and(cells[-1] > 0 AND total > cells[-1])
FROM (SELECT cells, list_sum(cells) AS total FROM (SELECT $cells AS cells FROM $rows LIMIT 1000))
WHERE total > 0;

-- name: total_row
-- The key of a row in which each number is the sum of its column's others, or that is named like the column of totals.
--   $rows, $key, $cells  one-hot rows, their basket key, and a list of their numbers
--   $sums                a list of each column's sum
--   $margin              the name of the column of totals, or NULL
--   $fewest              the fewest rows from which to judge a sum
SELECT label
FROM (SELECT CAST($key AS VARCHAR) AS label, $cells AS cells FROM $rows WHERE $key IS NOT NULL),
    (SELECT $sums AS sums, count(*) AS all_rows FROM $rows WHERE $key IS NOT NULL)
WHERE label = $margin OR (
    all_rows >= $fewest
    AND len(list_filter(cells, lambda cell: cell > 1)) > 1
    AND list_bool_and(list_transform(cells, lambda cell, place: abs(2 * cell - sums[place]) < 1e-6))
)
LIMIT 1;

-- name: looks_like_key
-- Whether a column has a different value on each of the first rows, as a key does.
--   $source, $column  a one-hot source, and its first column
--   $fewest           the fewest rows from which to judge
SELECT count(*) >= $fewest AND count(DISTINCT value) = count(*) FROM (SELECT $column AS value FROM $source LIMIT 1000);

-- name: text_mark
-- Whether a one-hot `cell` of text says that the item is there, as its column's own name does. NULL if it says neither.
--   $names  a list of the columns' names in lower case, in which the cell's column stands at `place`
CASE
    WHEN cell IS NULL OR cell = '0' THEN false
    WHEN cell = '1' OR lower(trim(cell)) IN ('true', 't', 'yes', 'y', 'x') THEN true
    WHEN lower(trim(cell)) IN ('false', 'f', 'no', 'n', '', '-', '?', 'na', 'n/a', 'nan', 'null') THEN false
    ELSE coalesce(TRY_CAST(replace(cell, ',', '.') AS DOUBLE) > 0, nullif(lower(trim(cell)) = $names[place], false))
END;

-- name: named_mark
-- Whether a one-hot `cell` of text says that the item is there, if the user has named the words that do.
--   $words           a list of those words in lower case
--   $counts_numbers  whether true and a number above zero say so too
(
    list_contains($words, lower(trim(cell)))
    OR $counts_numbers AND (lower(cell) = 'true' OR nullif(TRY_CAST(replace(cell, ',', '.') AS DOUBLE), 'NaN'::DOUBLE) > 0)
) IS TRUE;

-- name: bad_mark
-- The first one-hot column with text that says neither yes nor no, and that text.
--   $source  a one-hot source
--   $cells   a list of a row's cells of text
--   $mark    the expression `text_mark`
SELECT place, cell
FROM (SELECT unnest(cells) AS cell, generate_subscripts(cells, 1) AS place FROM (SELECT $cells AS cells FROM $source))
WHERE ($mark) IS NULL
ORDER BY place ASC, cell ASC
LIMIT 1;

-- name: bin_edges
-- The lowest value of each bin but the first. The bins hold nearly equal weight, and equal values stay together: a
-- value goes to the bin in which the middle of its rows falls.
--   $rows            the source's rows that will be mined
--   $value, $weight  a row's number, and its weight
--   $bins            how many bins to make
WITH counted AS (
    SELECT value, CAST(sum(weight) AS DOUBLE) AS weight
    FROM (SELECT $value AS value, $weight AS weight FROM $rows)
    WHERE isfinite(value) AND weight > 0
    GROUP BY value
), placed AS (
    SELECT value, floor((sum(weight) OVER (ORDER BY value ASC) - weight / 2) * $bins / sum(weight) OVER ()) AS bin
    FROM counted
)
SELECT min(value) AS edge FROM placed GROUP BY bin ORDER BY edge ASC OFFSET 1;

-- name: range_name
-- The name of the range that a number falls in. A range holds its lower edge.
--   $value          a number
--   $edges, $names  lists of the edges, and of the ranges between them
CASE WHEN $value IS NOT NULL THEN
    $names[1 + len(list_filter(CAST($edges AS DOUBLE[]), lambda sqlrules_edge: sqlrules_edge <= $value))]
END;

-- name: unnested
-- One line for each item of a row's list. An empty basket gives one NULL item, so that it still counts as a basket. A
-- row without a key gives one NULL item too, and is left out later.
--   $basket, $items  a row's key, and the list of its items
unnest(list_transform([CASE WHEN $basket IS NOT NULL THEN ($items)[:] END], lambda l: if(len(l) > 0, l, [NULL]))[1]);

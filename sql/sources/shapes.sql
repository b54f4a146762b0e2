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

-- name: looks_like_key
-- Whether a column has a different value on each of the first rows, as a key does.
--   $source, $column  a one-hot source, and its first column
--   $fewest           the fewest rows from which to judge
SELECT count(*) >= $fewest AND count(DISTINCT value) = count(*) FROM (SELECT $column AS value FROM $source LIMIT 1000);

-- name: text_mark
-- Whether a one-hot `cell` of text says that the item is there. NULL if it says neither.
CASE
    WHEN cell IS NULL OR cell = '0' THEN false
    WHEN cell = '1' OR lower(trim(cell)) IN ('true', 't', 'yes', 'y', 'x') THEN true
    WHEN lower(trim(cell)) IN ('false', 'f', 'no', 'n', '', '-', '?', 'na', 'n/a', 'nan', 'null') THEN false
    ELSE TRY_CAST(replace(cell, ',', '.') AS DOUBLE) > 0
END;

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

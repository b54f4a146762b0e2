-- Reading files: Parquet, JSON, and the cells of a text file or workbook.

-- name: parquet
-- Parquet files as one table, with their columns matched by name.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true, hive_partitioning = false);

-- name: partitioned_parquet
-- The same, with a column for folders such as store=7, if all files are in such folders.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true);

-- name: json_guessed
-- Every record has a say in the fields, so that a late one is not forced into those of the first.
--   $files  a list of paths
FROM read_json(
    $files, sample_size = -1, union_by_name = true, map_inference_threshold = -1,
    field_appearance_threshold = 0, hive_partitioning = false
);

-- name: json_fields
-- Some fields, with nothing left to guess.
--   $files     a list of paths
--   $fields    a struct of the fields to read, each with its type
--   $records   false if each line is a list or a single value
--   $columns   what to make of them
SELECT $columns FROM read_json($files, columns = $fields, records = $records, format = 'auto', hive_partitioning = false);

-- name: cells
-- Some fields of a text file, all as text. Nothing is left for DuckDB to guess, and it sets a faulty line aside.
--   $file, $delimiter  a file of UTF-8, and the mark between its fields
--   $skip              the lines above its rows
--   $fields            a struct of all its fields, each 'VARCHAR'
--   $columns           those to read, each trimmed and with its name
--   $rejects, $scans   names for the tables in which DuckDB reports faults
SELECT $columns
FROM read_csv(
    $file, columns = $fields, skip = $skip, header = false, delim = $delimiter, new_line = '\n',
    quote = '"', escape = '"', comment = '', auto_detect = false, strict_mode = true,
    compression = 'none', hive_partitioning = false, max_line_size = 16_000_000, buffer_size = 16_000_000,
    rejects_table = $rejects, rejects_scan = $scans, rejects_line_size_limit = 16_000_000
);

-- name: rejected_lines
-- Each line that `cells` set aside, after the number of bytes before it.
--   $rejects  DuckDB's table of faults
SELECT DISTINCT line_byte_position - 1 AS start, csv_line COLLATE "binary" FROM $rejects ORDER BY start ASC;

-- name: text_lines
-- A file of baskets, line by line. Remarks, Markdown's fences and SPMF's declarations are no baskets.
--   $file      a file of UTF-8
--   $declared  a pattern for the line that tells Excel the separator
SELECT
    row_number() OVER () AS line,
    coalesce(text, '') COLLATE "binary" AS text,
    coalesce(regexp_matches(text, '^\s*((#+|%+|//)( |$$)|@[A-Z_]+(=|$$)|```|~~~)') OR regexp_full_match(text, $declared), false) AS is_remark
FROM read_csv(
    $file, columns = {'text': 'VARCHAR'}, header = false, delim = chr(30) || chr(31) || chr(30), new_line = '\n',
    quote = '', escape = '', comment = '', auto_detect = false,
    compression = 'none', hive_partitioning = false, max_line_size = 16_000_000, buffer_size = 16_000_000
);

-- name: remarks
--   $lines  from `text_lines`
SELECT text FROM $lines WHERE is_remark ORDER BY line ASC;

-- name: first_lines
--   $lines, $most  from `text_lines`, and how many
SELECT line, text FROM $lines WHERE NOT is_remark ORDER BY line ASC LIMIT $most;

-- name: split_lines
-- Each line's cells. A quote that is left at the start of one was never closed.
--   $lines  from `text_lines`
--   $cells  the list of the cells in `text`
--   $first  the first line that is no remark
SELECT
    line,
    cells,
    list_count(cells) = 0 AS is_blank,
    contains(text, '"') AND list_bool_or(list_transform(cells, lambda cell: regexp_full_match(cell, '"[^"]*'))) AS is_open
FROM (SELECT line, text, $cells AS cells FROM $lines WHERE NOT is_remark AND line >= $first);

-- name: first_rows
--   $rows, $most  from `split_lines`, and how many
SELECT line, list_transform(cells, lambda cell: coalesce(cell, '')) FROM $rows ORDER BY line ASC LIMIT $most;

-- name: oddities
-- The first line with an open quote, the number of blank lines above the last basket, and a cell that is no item.
--   $rows      from `split_lines`
--   $no_items  a list of such cells
SELECT
    min(line) FILTER (is_open),
    count(*) FILTER (is_blank AND line < (SELECT max(line) FROM $rows WHERE NOT is_blank)),
    min(list_filter(cells, lambda cell: list_contains(CAST($no_items AS VARCHAR[]), cell))[1])
FROM $rows;

-- name: basket_items
-- The items among a line's `cells`.
--   $others    a list of the places that hold something else, such as the key
--   $last      the last place that may hold an item, or NULL
--   $no_items  a list of cells that only fill or end a line
list_filter(
    cells,
    lambda cell, place: cell IS NOT NULL
        AND place <= coalesce($last, place)
        AND NOT list_contains(CAST($others AS BIGINT[]), place)
        AND NOT list_contains(CAST($no_items AS VARCHAR[]), cell)
);

-- name: delete_strays
-- Leave out rows that are no data, such as a repeat of the header.
--   $cells     a file's table
--   $is_stray  a condition on a row
DELETE FROM $cells WHERE $is_stray;

-- name: add_column
--   $cells, $name  the table of the files so far, and a column of the next file
ALTER TABLE $cells ADD COLUMN IF NOT EXISTS $name VARCHAR;

-- name: number_on
--   $cells, $part  the table of the files so far, and that of the next
--   $position      the column that numbers the rows
UPDATE $part SET $position = $position + (SELECT coalesce(max($position), 0) FROM $cells);

-- name: add_rows
--   $cells, $part  the table of the files so far, and that of the next
INSERT INTO $cells BY NAME FROM $part;

-- name: has_blanks
--   $cells, $column  a file's table, and one of its columns
SELECT count($column) < count(*) FROM $cells;

-- name: is_on_first_lines_only
-- Whether no basket has two values in a column, and those of several lines have theirs on the first.
-- Nearly all will do, as a caller's settings may let DuckDB load parts of a file out of order.
--   $cells, $column  a file's table, and one of its columns
--   $key             a row's basket key
SELECT max(given) = 1 AND avg(CAST(is_first AS INTEGER)) FILTER (lines > 1) > 0.95
FROM (
    SELECT count(*) AS lines, count($column) AS given, min(rowid) FILTER ($column IS NOT NULL) = min(rowid) AS is_first
    FROM $cells
    GROUP BY $key
);

-- name: fill_down
-- Give all lines of a basket the value that one of them has.
--   $cells, $column  a file's table, and one of its columns
--   $key             a row's basket key
UPDATE $cells SET $column = given.sqlrules_value
FROM (SELECT $key AS sqlrules_key, $column AS sqlrules_value FROM $cells WHERE $column IS NOT NULL) AS given
WHERE $key = given.sqlrules_key AND $column IS NULL;

-- Reading files: Parquet, JSON, and the cells of a text file or workbook.

-- name: parquet
-- Parquet files as one table, with their columns matched by name.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true, hive_partitioning = false);

-- name: partitioned_parquet
-- Parquet files as one table, with a column for each folder key such as store=7, if all files are in such folders.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true);

-- name: folder_values
-- The value that each file's folder gives to a key, by the file's place in the list.
--   $files, $key  a list of paths, and a key such as the year in year=2024
SELECT DISTINCT file_index, CAST($key AS VARCHAR) FROM read_parquet($files, union_by_name = true);

-- name: folder_value
-- The value that the folder of a row's file gives to a key.
--   $values, $type  a list from `folder_values`, and the key's type
CAST($values[CAST(file_index AS BIGINT) + 1] AS $type);

-- name: parquet_with_folders
-- The files' own columns, and some of their folders' keys. DuckDB would let every key replace a column of its name.
--   $files    a list of paths
--   $columns  each a `folder_value` with its name
SELECT *, $columns FROM read_parquet($files, union_by_name = true, hive_partitioning = false);

-- name: json_guessed
-- The records of JSON files, with fields and types that DuckDB guesses. It reads every record to guess, so that a late
-- record is not forced into the fields of the first ones.
--   $files  a list of paths
FROM read_json(
    $files, sample_size = -1, union_by_name = true, map_inference_threshold = -1,
    field_appearance_threshold = 0, hive_partitioning = false
);

-- name: json_fields
-- The records of JSON files, with only the given fields and in the given types.
--   $files     a list of paths
--   $fields    a struct of the fields to read, each with its type
--   $records   false if each line is a list or a single value
--   $columns   the expressions to select from those fields
SELECT $columns FROM read_json($files, columns = $fields, records = $records, format = 'auto', hive_partitioning = false);

-- name: cells
-- The rows of a delimited file, with the chosen fields as text. DuckDB guesses nothing, and sets faulty lines aside.
--   $file, $delimiter  a file of UTF-8, and the mark between its fields
--   $skip              the number of lines above the first row of data
--   $fields            a struct of all its fields, each 'VARCHAR'
--   $columns           the fields to read, each trimmed and with its name
--   $rejects, $scans   names for the tables in which DuckDB reports faults
SELECT $columns
FROM read_csv(
    $file, columns = $fields, skip = $skip, header = false, delim = $delimiter, new_line = '\n',
    quote = '"', escape = '"', comment = '', auto_detect = false, strict_mode = true,
    compression = 'none', hive_partitioning = false, max_line_size = 16_000_000, buffer_size = 16_000_000,
    rejects_table = $rejects, rejects_scan = $scans, rejects_line_size_limit = 16_000_000
);

-- name: rejected_lines
-- Each line that `cells` set aside, with its offset in bytes from the start of the file.
--   $rejects  DuckDB's table of faults
SELECT DISTINCT line_byte_position - 1 AS start, csv_line COLLATE "binary" FROM $rejects ORDER BY start ASC;

-- name: text_lines
-- Each line of a file of baskets, with its number and whether it is a remark. Comments, Markdown's fences, SPMF's
-- declarations and a count of the rows are all remarks.
--   $file      a file of UTF-8
--   $declared  a pattern for the line that tells Excel the separator
SELECT
    row_number() OVER () AS line,
    coalesce(text, '') COLLATE "binary" AS text,
    coalesce(
        regexp_matches(text, '^\s*((#+|%+|//)( |$$)|@[A-Z_]+(=|$$)|```|~~~|(\(\d+ rows?\)|Total[\w ]*: *\d[\w ]*)$$)')
            OR regexp_full_match(text, $declared),
        false
    ) AS is_remark
FROM read_csv(
    $file, columns = {'text': 'VARCHAR'}, header = false, delim = chr(30) || chr(31) || chr(30), new_line = '\n',
    quote = '', escape = '', comment = '', auto_detect = false,
    compression = 'none', hive_partitioning = false, max_line_size = 16_000_000, buffer_size = 16_000_000
);

-- name: broken_items
-- The first and last line of each item in quotes that holds a line break.
--   $lines  the rows of `text_lines`
SELECT line AS first, lead(line) OVER (ORDER BY line ASC) AS last
FROM $lines
WHERE contains(text, '"') AND NOT is_remark AND (strlen(text) - strlen(replace(text, '"', ''))) % 2 = 1
QUALIFY last IS NOT NULL AND regexp_matches(text, '^([^"]|"[^"]*")*?\B"([^"]|"")*$$');

-- name: joined_lines
-- The lines of the file, with those that one quoted item spans joined into one line.
--   $lines, $broken  the rows of `text_lines` and `broken_items`
SELECT
    if(line <= last, first, line) AS line,
    string_agg(text, chr(10) ORDER BY lines.line ASC) AS text,
    bool_and(is_remark) AS is_remark
FROM $lines AS lines
ASOF LEFT JOIN $broken ON line >= first
GROUP BY ALL;

-- name: remarks
-- The text of each line that is a remark, in the order of the file.
--   $lines  the rows of `text_lines`
SELECT text FROM $lines WHERE is_remark ORDER BY line ASC;

-- name: first_lines
-- The number and text of the first lines that are not remarks.
--   $lines, $most  the rows of `text_lines`, and how many to return
SELECT line, text FROM $lines WHERE NOT is_remark ORDER BY line ASC LIMIT $most;

-- name: split_lines
-- Each line with its list of cells, whether it is blank, and whether a cell opens a quote that is never closed.
--   $lines  the rows of `text_lines`
--   $cells  the list of the cells in `text`
--   $first  the first line that is no remark
SELECT
    line,
    cells,
    list_count(cells) = 0 AS is_blank,
    contains(text, '"') AND list_bool_or(list_transform(cells, lambda cell: regexp_full_match(cell, '"[^"]*'))) AS is_open
FROM (SELECT line, text, $cells AS cells FROM $lines WHERE NOT is_remark AND line >= $first);

-- name: first_rows
-- The number and cells of the first lines, with empty text for a blank cell.
--   $rows, $most  the rows of `split_lines`, and how many to return
SELECT line, list_transform(cells, lambda cell: coalesce(cell, '')) FROM $rows ORDER BY line ASC LIMIT $most;

-- name: oddities
-- One row of things to report. Columns: the first line with an open quote, the number of blank lines above the last
-- basket, and an example of a cell that is not an item.
--   $rows      the rows of `split_lines`
--   $no_items  a list of the cells that only fill or end a line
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

-- name: whole_numbers
-- A list of items with 2.0 spelt as 2, because pandas writes whole numbers as floats in a column with blanks.
--   $items  a list of text
list_transform($items, lambda item: regexp_replace(item, '^(\d+)\.0$$', '\1'));

-- name: is_remark
-- Whether a row of a table is a remark, or Markdown's rule below the header. The cheap tests come first, so that most
-- rows skip the regular expression.
--   $key  the row's basket key
(starts_with($key, '# ') OR starts_with($key, '---') OR starts_with($key, ':---'))
    AND regexp_full_match($key, '# \pL\pL.*|:?-{3,}:?');

-- name: delete_strays
-- Leave out rows that are no data, such as a repeat of the header.
--   $cells     a file's table
--   $is_stray  a condition on a row
DELETE FROM $cells WHERE $is_stray;

-- name: add_column
-- Add a column of the next file to the combined table, unless the table already has it.
--   $cells, $name  the table of the files so far, and a column of the next file
ALTER TABLE $cells ADD COLUMN IF NOT EXISTS $name VARCHAR;

-- name: number_on
-- Shift the next file's row numbers so that they continue from those of the combined table.
--   $cells, $part  the table of the files so far, and that of the next
--   $position      the column that numbers the rows
UPDATE $part SET $position = $position + (SELECT coalesce(max($position), 0) FROM $cells);

-- name: add_rows
-- Append the next file's rows to the combined table, matching the columns by name.
--   $cells, $part  the table of the files so far, and that of the next
INSERT INTO $cells BY NAME FROM $part;

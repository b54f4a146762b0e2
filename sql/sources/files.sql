-- Reading files: Parquet, JSON, and the cells of a text file or workbook.

-- name: parquet
-- Parquet files as one table, with their columns matched by name.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true, hive_partitioning = false);

-- name: partitioned_parquet
-- The same, with a column for folders such as store=7, if all files are in such folders.
--   $files  a list of paths
FROM read_parquet($files, union_by_name = true);

-- name: json_records
-- Every record has a say in the types, so that a late one is not forced into those of the first.
--   $files  a list of paths
FROM read_json(
    $files, sample_size = -1, union_by_name = true, map_inference_threshold = -1,
    field_appearance_threshold = 0, hive_partitioning = false
);

-- name: csv_fields
-- Some fields of a text file, all as text. Nothing is left for DuckDB to guess, and a faulty row is an error.
--   $file, $delimiter  a file of UTF-8, and the mark between its fields
--   $header            whether to skip its first line
--   $columns           a struct of all its fields, each 'VARCHAR'
--   $fields            those to read
SELECT $fields
FROM read_csv(
    $file, columns = $columns, header = $header, delim = $delimiter, quote = '"', escape = '"', comment = '',
    auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false,
    max_line_size = 16_000_000, buffer_size = 16_000_000
);

-- name: trial
-- Reads every field, to see whether DuckDB can.
--   $fields  from `csv_fields`
SELECT count(COLUMNS(*)) FROM $fields;

-- name: trimmed
-- A cell without the space around it, and NULL if that leaves nothing. Spellings that no reader can tell
-- apart become one: a no-break space is a space, and an accent joins its letter. Plain cells skip the work.
--   $cell  text that is compared by its bytes
CASE
    WHEN strlen($cell) = length($cell) AND $cell >= '!' AND ascii($cell[-1]) > 32 THEN $cell
    ELSE nullif(nfc_normalize(regexp_replace(
        replace(replace(replace($cell, chr(160), ' '), chr(8239), ' '), chr(13) || chr(10), chr(10)),
        '^[\s\pZ\x{200B}\x{FEFF}]+|[\s\pZ\x{200B}\x{FEFF}]+$$', '', 'g'
    )), '')
END;

-- name: delete_strays
-- Leave out rows that are no data, such as a repeat of the header.
--   $cells     a file's table
--   $is_stray  a condition on a row
DELETE FROM $cells WHERE $is_stray;

-- name: baskets
-- Each line's items as a list, without the blank cells that pad a short line.
--   $fields   each line's number, and its cells joined by NUL
--   $trimmed  `trimmed`, of `cell`
SELECT
    CAST(field_0 AS BIGINT) AS basket,
    list_filter(list_transform(string_split(field_1, chr(0)), lambda cell: $trimmed), lambda item: item IS NOT NULL) AS items
FROM $fields;

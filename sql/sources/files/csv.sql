-- Some fields of a text file, all as text. Nothing is left for DuckDB to guess, and a faulty row is an error.
SELECT $fields
FROM read_csv(
    $file, columns = {$columns}, header = $header, delim = $delimiter, quote = '"', escape = '"', comment = '',
    auto_detect = false, strict_mode = true, compression = 'none', hive_partitioning = false,
    max_line_size = 16_000_000, buffer_size = 16_000_000
)

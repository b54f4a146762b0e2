-- The threads and the bytes of memory that this connection may use. 'No limit' reads as a petabyte.
SELECT
    current_setting('threads'),
    least(try(parse_formatted_bytes(current_setting('memory_limit'))), 1_000_000_000_000_000)

-- Text for a CSV cell. If a spreadsheet could read it as a formula, or split a formula off it, it becomes a JSON string.
-- So does text that begins with a quote, which leaves one way to read every cell.
CASE
    WHEN regexp_matches($value, '^[=+\-@"\pZ\x{FF1D}\x{FF0B}\x{FF0D}\x{FF20}]|[;\pC]') THEN $as_json
    ELSE $value
END

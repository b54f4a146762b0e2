-- Each line's items as a list, without the blank cells that pad a short line.
SELECT
    CAST(field_0 AS BIGINT) AS basket,
    list_filter(list_transform(string_split(field_1, chr(0)), lambda cell: $trimmed), lambda item: item IS NOT NULL) AS items
FROM ($cells)

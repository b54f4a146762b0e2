-- A list as one line of CSV: bread, "salt, coarse". Only an item that would be misread is quoted.
array_to_string(
    list_transform(
        $items,
        lambda item: CASE
            WHEN strlen(item) = 0 OR regexp_matches(item, '^[" ]|[,\r\n]')
                THEN '"' || regexp_replace(item, '"', '""', 'g') || '"'
            ELSE item
        END
    ),
    ', '
)

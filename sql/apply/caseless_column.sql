-- An item that reads `column=value`, with the column's name in lower case: another source may head it COLUMN.
CASE
    WHEN contains($key, '=') AND $is_column THEN lower(split_part($key, '=', 1)) || substr($key, strpos($key, '='))
    ELSE $key
END

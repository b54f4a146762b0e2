-- Values that users type, such as the items of an option or a cart, in the type of a column.

-- name: from_text
-- Text cast to another type, or NULL if the cast fails or has to round (1.5 to 2).
--   $text    the text to cast
--   $type    the type to cast it to
--   $rounds  whether a cast to that type can round
CASE
    WHEN NOT $rounds OR TRY_CAST($text AS DOUBLE) = TRY_CAST(CAST(TRY_CAST($text AS $type) AS VARCHAR) AS DOUBLE)
    THEN TRY_CAST($text AS $type)
END;

-- name: typed_items
-- One row for each text that the user typed, with its value as an item.
--   $texts  the list of texts
--   $item   the expression that casts `typed` to the column's type
SELECT typed, $item AS item FROM unnest(CAST($texts AS VARCHAR[])) AS texts(typed);

-- name: nearest_items
-- The five items that look most like a text that was not found among them.
--   $items  a relation with the column item
--   $typed  the text that was looked for
SELECT text
FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $items)
ORDER BY contains(lower(text), lower($typed)) DESC, jaro_winkler_similarity(lower(text), lower($typed)) DESC, text ASC
LIMIT 5;

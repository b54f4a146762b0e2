-- Items as typed, read in the item column's type. A cast that had to round (1.5 to 2) finds no item.
SELECT
    typed,
    CASE WHEN NOT $rounds OR TRY_CAST(typed AS DOUBLE) = TRY_CAST(CAST(item AS VARCHAR) AS DOUBLE) THEN $item END AS item
FROM (
    SELECT typed, TRY_CAST(typed AS $type) AS item
    FROM unnest(CAST($texts AS VARCHAR[])) AS texts(typed)
)

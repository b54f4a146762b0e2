-- Items as typed, and read in the item column's type.
SELECT typed, $item AS item FROM unnest(CAST($texts AS VARCHAR[])) AS texts(typed)

-- Text in another type. A cast that had to round (1.5 to 2) gives nothing.
CASE
    WHEN NOT $rounds OR TRY_CAST($text AS DOUBLE) = TRY_CAST(CAST(TRY_CAST($text AS $type) AS VARCHAR) AS DOUBLE)
    THEN TRY_CAST($text AS $type)
END

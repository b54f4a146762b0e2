-- Whether a one-hot `cell` of text says that the item is there. NULL if it says neither.
CASE
    WHEN cell IS NULL OR cell = '0' THEN false
    WHEN cell = '1' OR lower(trim(cell)) IN ('true', 't', 'yes', 'y', 'x') THEN true
    WHEN lower(trim(cell)) IN ('false', 'f', 'no', 'n', '', '-', '?', 'na', 'n/a', 'nan', 'null') THEN false
    ELSE TRY_CAST(replace(cell, ',', '.') AS DOUBLE) > 0
END

-- The most characters in any of these cells, counted as Excel does: an emoji is two.
SELECT coalesce(max(length(regexp_replace(cell, '[\x{10000}-\x{10FFFF}]', '..', 'g'))), 0)
FROM (SELECT unnest($cells) AS cell FROM ($rows))
WHERE strlen(cell) > $limit

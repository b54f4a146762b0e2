-- The first one-hot column with text that says neither yes nor no, and that text.
SELECT place, cell
FROM (SELECT unnest(cells) AS cell, generate_subscripts(cells, 1) AS place FROM (SELECT $cells AS cells FROM $source))
WHERE ($mark) IS NULL
ORDER BY place ASC, cell ASC
LIMIT 1

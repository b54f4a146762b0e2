-- From Spark's summary: how many baskets of each segment have each number of lines.
SELECT $segment AS segment, lines, baskets, CAST(weight AS HUGEINT) AS weight
FROM $summary
WHERE lines <> $keyless

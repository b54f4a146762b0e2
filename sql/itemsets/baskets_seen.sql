-- One row per basket, with its number of lines.
SELECT $segment AS segment, basket, $weight AS weight, count(item) AS lines
FROM $lines
GROUP BY ALL

-- How many baskets of each segment have each number of lines.
SELECT segment, lines, count(*) AS baskets, sum(weight) AS weight
FROM ($baskets)
GROUP BY ALL

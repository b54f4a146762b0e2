-- For each number of distinct items: how many baskets have it, and what they weigh.
SELECT len(items) AS size, count(*), sum(weight) FROM $baskets GROUP BY size ORDER BY size ASC

-- Baskets with the same frequent items, as one of their summed weight.
SELECT ranks, CAST(sum(weight) AS BIGINT) AS weight FROM $baskets GROUP BY ranks

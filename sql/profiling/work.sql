-- For each number of commonest items, how many pairs of them the baskets hold, repeats included.
-- In a basket's ascending ranks, the item at place p pairs with the p - 1 before it.
SELECT coalesce(sum(pairs) FILTER (rank <= width), 0)
FROM unnest($widths) WITH ORDINALITY AS rungs(width, rung)
LEFT JOIN (
    SELECT rank, sum(place - 1) AS pairs
    FROM (SELECT unnest(ranks) AS rank, generate_subscripts(ranks, 1) AS place FROM $baskets)
    GROUP BY rank
) ON true
GROUP BY rung
ORDER BY rung ASC

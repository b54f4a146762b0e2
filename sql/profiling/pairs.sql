-- How many baskets hold each pair of the commonest items.
SELECT $total AS count
FROM (
    SELECT ranks[place] AS a, unnest(ranks[:place - 1]) AS b, weight
    FROM (
        SELECT ranks, generate_subscripts(ranks, 1) AS place, weight
        FROM (SELECT list_filter(ranks, lambda rank: rank <= $width) AS ranks, weight FROM $baskets)
    )
)
GROUP BY a, b

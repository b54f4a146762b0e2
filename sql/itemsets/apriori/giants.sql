-- The longest baskets of one weight, as many as together stay below every min_count.
WITH long AS (SELECT * FROM $baskets WHERE len(ranks) >= $long)
SELECT basket, row_number() OVER (ORDER BY len(ranks) DESC, basket ASC) AS bit, ranks, weight
FROM long
WHERE weight = (SELECT arg_max(weight, len(ranks)) FROM long)
QUALIFY bit <= $most AND bit::HUGEINT * weight < (SELECT min(min_count) FROM $items)

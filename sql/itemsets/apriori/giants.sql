-- In each segment, the longest baskets of one weight, as many as together stay below its min_count.
WITH long AS (
    SELECT basket, ranks, weight, item.segment_no, item.min_weight AS min_count
    FROM $baskets
    JOIN $items AS item ON item.rank = ranks[1]
    WHERE len(ranks) >= $long
)
SELECT basket, row_number() OVER (PARTITION BY segment_no ORDER BY len(ranks) DESC, basket ASC) AS bit, ranks, weight
FROM long
WHERE weight = (SELECT arg_max(weight, len(ranks)) FROM long)
QUALIFY bit <= $most AND bit::HUGEINT * weight < min_count

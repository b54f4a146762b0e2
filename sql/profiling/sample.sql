-- The lines of a share of the baskets, the same ones each time. An empty basket keeps one line.
SELECT NULL::INTEGER AS segment, basket, $item AS item, weight
FROM (
    SELECT row_number() OVER () AS basket, if(len(items) > 0, items, [NULL]) AS items, weight
    FROM $baskets
    WHERE hash(basket) % 1_000_000 < $share * 1_000_000
)

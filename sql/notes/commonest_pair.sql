-- A common pair, cheaply: the commonest item that is ever bought with another, and its best partner.
-- Gives the pair's count, the partner's count, and N.
WITH line AS (SELECT segment, basket, item, weight FROM $lines WHERE item IS NOT NULL),
shared AS (
    SELECT DISTINCT line.*
    FROM line
    SEMI JOIN (SELECT segment, basket FROM line GROUP BY ALL HAVING min(item) <> max(item)) AS mixed
        ON line.basket = mixed.basket AND line.segment IS NOT DISTINCT FROM mixed.segment
),
commonest AS (SELECT segment, item FROM shared GROUP BY ALL ORDER BY sum(weight) DESC, item ASC LIMIT 1),
partner AS (
    SELECT other.segment, other.item, sum(other.weight) AS count
    FROM commonest
    JOIN shared AS one ON one.item = commonest.item AND one.segment IS NOT DISTINCT FROM commonest.segment
    JOIN shared AS other ON other.basket = one.basket AND other.segment IS NOT DISTINCT FROM one.segment
    WHERE other.item <> one.item
    GROUP BY ALL
    ORDER BY count DESC, other.item ASC
    LIMIT 1
)
SELECT partner.count, least(counted.count, baskets), baskets
FROM partner
JOIN $item_counts AS counted ON counted.item = partner.item AND counted.segment IS NOT DISTINCT FROM partner.segment
JOIN $segments AS segment ON segment.segment IS NOT DISTINCT FROM partner.segment

-- The distinct lines of the baskets of some size or more.
SELECT DISTINCT line.segment, line.basket, line.weight, line.item
FROM $lines AS line
SEMI JOIN (FROM $sizes WHERE size >= $least) AS giant
    ON line.basket = giant.basket AND line.segment IS NOT DISTINCT FROM giant.segment
WHERE line.item IS NOT NULL

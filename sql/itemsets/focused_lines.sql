-- Baskets that hold the named items carry their weight a second time, in the high bits.
SELECT
    line.segment,
    line.basket,
    line.item,
    CASE WHEN other.basket IS NULL THEN line.weight ELSE line.weight * ($focus + 1) END AS weight
FROM $lines AS line
LEFT JOIN $in_focus AS other ON line.basket = other.basket AND $same

-- The lines of all baskets but the given ones.
SELECT line.*
FROM $lines AS line
ANTI JOIN $baskets AS gone ON line.basket = gone.basket AND line.segment IS NOT DISTINCT FROM gone.segment AND $same_group

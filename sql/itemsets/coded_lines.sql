-- The lines of items that may be frequent, in integers.
SELECT $code AS basket, other.rank, line.weight
FROM $lines AS line
JOIN $items AS other ON line.item = other.item AND $same

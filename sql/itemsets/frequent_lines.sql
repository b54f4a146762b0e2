-- The weight of all lines whose item may be frequent.
SELECT coalesce(sum(count), 0) FROM $items

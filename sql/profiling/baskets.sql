-- Each basket with its distinct items.
SELECT basket, any_value(weight) AS weight, list_distinct(list(item)) AS items FROM $lines GROUP BY basket

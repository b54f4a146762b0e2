-- How many baskets hold each item.
SELECT item, $total AS count FROM (SELECT unnest(items) AS item, weight FROM $baskets) GROUP BY item

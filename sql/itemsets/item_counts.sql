-- Lines per item. Repeated lines count here, so an item that is rare now is surely infrequent.
SELECT $segment AS segment, item, $total AS count
FROM $lines
WHERE item IS NOT NULL
GROUP BY ALL

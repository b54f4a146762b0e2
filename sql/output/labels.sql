-- The labels of a few items, all as text.
SELECT CAST($segment AS VARCHAR), CAST(item AS VARCHAR), label
FROM $labels
WHERE CAST(item AS VARCHAR) IN (SELECT unnest(CAST($items AS VARCHAR[])))

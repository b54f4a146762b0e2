-- The count of the item with the most lines, and its segment's N.
SELECT held.count, baskets
FROM $codes AS codes
JOIN $held AS held USING (code)
ORDER BY codes.count DESC, item ASC
LIMIT 1

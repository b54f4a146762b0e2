-- The segment of an item, and the lowest threshold of any segment.
SELECT CAST(segment AS VARCHAR), (SELECT min(min_count) FROM $segments)
FROM $items
WHERE rank = $rank

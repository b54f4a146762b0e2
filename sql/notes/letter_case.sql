-- Items that differ only in letter case.
SELECT list(item ORDER BY item ASC) AS spellings
FROM (SELECT DISTINCT item FROM $item_counts)
WHERE lower(item) IN (SELECT lower(item) FROM $item_counts GROUP BY ALL HAVING min(item) <> max(item))
GROUP BY lower(item)
ORDER BY min(item) ASC

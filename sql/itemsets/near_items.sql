-- The items that look most like one that was not found.
SELECT text
FROM (SELECT DISTINCT CAST(item AS VARCHAR) AS text FROM $item_counts)
ORDER BY contains(lower(text), lower($typed)) DESC, jaro_winkler_similarity(lower(text), lower($typed)) DESC, text ASC
LIMIT 5

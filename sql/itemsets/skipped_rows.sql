-- How many rows of each segment have no basket key.
SELECT segment, count(*) AS rows FROM $rows WHERE basket IS NULL GROUP BY segment

-- How many items of each segment have each count.
SELECT segment_no, count, count(*) FROM $items GROUP BY ALL

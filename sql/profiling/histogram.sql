-- How many rows have each count.
SELECT count, count(*) FROM $counted GROUP BY count

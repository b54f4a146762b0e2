-- A basket that occurred no times is no basket.
SELECT * REPLACE (CAST(weight AS BIGINT) AS weight) FROM $lines WHERE weight > 0

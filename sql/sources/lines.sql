-- A row without a basket key belongs to no basket.
SELECT * FROM $rows WHERE basket IS NOT NULL

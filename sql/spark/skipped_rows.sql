-- From Spark's summary: how many rows of each segment have no basket key.
SELECT $segment AS segment, baskets AS rows FROM $summary WHERE lines = $keyless

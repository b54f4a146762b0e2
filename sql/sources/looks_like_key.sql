-- Whether the first rows each have a value of their own.
SELECT count(*) >= $fewest AND count(DISTINCT value) = count(*) FROM (SELECT $column AS value FROM $source LIMIT 1000)

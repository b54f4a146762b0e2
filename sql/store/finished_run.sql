-- The run table, with its times.
SELECT * REPLACE (CAST($now AS TIMESTAMP) AS finished_at, $seconds AS seconds) FROM $run

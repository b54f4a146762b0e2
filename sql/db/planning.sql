-- Help for DuckDB's planner.

-- name: fanned_out
-- The same rows, for a step that makes many rows of each. DuckDB does not foresee what unnest yields, and would
-- build its hash tables on that side. This join keeps every row once, but looks as if it multiplied them.
--   $rows
SELECT source.* FROM $rows AS source, (SELECT 1 FROM range(5000) WHERE range % 5000 = 0);

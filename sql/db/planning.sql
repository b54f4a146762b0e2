-- Help for DuckDB's planner.

-- name: fanned_out
-- The rows of the input, unchanged, for a step that makes many rows from each. DuckDB does not foresee what unnest
-- yields, and would build its hash tables on that side. This join keeps every row once, but looks as if it multiplied
-- them.
--   $rows  any relation
SELECT source.* FROM $rows AS source, (SELECT 1 FROM range(5000) WHERE range % 5000 = 0);

-- Finding the columns of a sales table.

-- name: sample
-- A few rows of the source, as text.
--   $source, $texts  the source, and some of its columns as text
--   $chosen, $rows   a condition on its rows, and the most rows to take
SELECT $texts FROM $source WHERE $chosen LIMIT $rows;

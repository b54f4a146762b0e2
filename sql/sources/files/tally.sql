-- How many distinct values a column has, one of its marks for "missing", and how many values each reading fits.
SELECT count(*) FILTER (NOT missing), min(text) FILTER (missing), $counts FROM $readings

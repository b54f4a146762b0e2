-- How many rows have a negative quantity, and how many have none. As text, so that any decimal mark will do.
SELECT
    count(*) FILTER (regexp_matches(quantity, '^\s*-[0.,]*[1-9]')),
    count(*) FILTER (quantity IS NULL OR NOT regexp_matches(quantity, '\d'))
FROM (SELECT CAST($quantity AS VARCHAR) AS quantity FROM (SELECT * FROM $source WHERE $where))

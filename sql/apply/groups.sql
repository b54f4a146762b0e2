-- The values of `by`, numbered in their order. NULL is one of them.
SELECT CAST(row_number() OVER (ORDER BY group_value ASC NULLS LAST) AS INTEGER) AS group_no, group_value
FROM (SELECT DISTINCT group_value FROM ($lines))

-- Without `by`, all baskets are one group, even if there are none.
SELECT 1 AS group_no, NULL AS group_value

-- Each basket, numbered from 0 in no particular order, so that the first few are a fair sample of all.
SELECT row_number() OVER () - 1 AS basket_no, segment_no, group_no, basket.group_value, basket, weight
FROM (
    SELECT segment_no, group_value, basket, CAST(max(weight) AS BIGINT) AS weight
    FROM ($lines)
    GROUP BY segment_no, unmined, group_value, basket
) AS basket
JOIN $groups AS known ON basket.group_value IS NOT DISTINCT FROM known.group_value

-- The lines in the rules' terms. Each segment that was not mined keeps its own value, and has the number -1.
SELECT
    coalesce($segment_no, -1) AS segment_no,
    CASE WHEN $segment_no IS NULL THEN line.segment END AS unmined,
    $group_value AS group_value,
    basket,
    $key AS key,
    weight,
    $amount AS amount
FROM $lines AS line
$segments

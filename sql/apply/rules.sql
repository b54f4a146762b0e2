-- The rules to apply, numbered.
SELECT CAST(row_number() OVER () AS INTEGER) AS rule_no, segment_no, rule.*
FROM $rules AS rule
JOIN $segments AS mined ON $same_segment

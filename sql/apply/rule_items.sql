-- One row per item of each rule.
SELECT * REPLACE ($item AS item)
FROM (
    SELECT rule_no, segment_no, false AS is_consequent, 0 AS place, unnest(antecedent) AS item FROM $rules
    UNION ALL
    SELECT rule_no, segment_no, true, generate_subscripts(consequent, 1), unnest(consequent) FROM $rules
)

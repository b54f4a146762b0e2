-- One row per item of each rule.
SELECT $segment rule_id, 'antecedent' AS side, unnest(antecedent) AS item FROM $rules
UNION ALL
SELECT $segment rule_id, 'consequent' AS side, unnest(consequent) AS item FROM $rules

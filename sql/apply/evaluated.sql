-- The recounted rules, best as mined first. A measure is NULL where it is 0 / 0.
WITH rule AS (
    SELECT $segment rule_no, segment_no, rule_id, antecedent, consequent,
        confidence AS mined_confidence, lift AS mined_lift, count AS mined_count
    FROM $rules
),
lifts AS (
    SELECT group_no, rule_no, $lift AS lift FROM (FROM $recounted WHERE count > 0)
)
SELECT
    $segment
    $group_value
    rule_id,
    antecedent,
    consequent,
    count,
    antecedent_count,
    consequent_count,
    count::DOUBLE / nullif(baskets, 0)::DOUBLE AS support,
    count::DOUBLE / nullif(antecedent_count, 0)::DOUBLE AS confidence,
    CASE WHEN antecedent_count > 0 AND consequent_count > 0 THEN coalesce(lift, 0) END AS lift,
    $p_value
    baskets,
    mined_confidence,
    mined_lift
    $amount_columns
FROM $recounted
JOIN rule USING (rule_no)
JOIN $groups USING (group_no)
LEFT JOIN lifts USING (group_no, rule_no)
$p_values
$amounts
ORDER BY segment_no ASC, group_no ASC, mined_lift DESC, mined_count DESC, rule_id ASC

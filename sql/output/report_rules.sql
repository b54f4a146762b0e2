-- The rules of the report, with all items as text.
SELECT
    CAST(rule_id AS VARCHAR) AS id,
    $segment_text AS segment,
    $sides,
    count,
    antecedent_count,
    consequent_count,
    support,
    confidence,
    lift
FROM ($rules)
ORDER BY lift DESC, count DESC, confidence DESC, rule_id ASC, segment ASC NULLS LAST

-- The best rules of each segment. Ties go to the higher count, then to fewer items, then to the lower id.
SELECT *
FROM $rules
QUALIFY row_number() OVER (
    PARTITION BY segment_no
    ORDER BY $measure DESC, count DESC, len(antecedent) + len(consequent) ASC, rule_id ASC
) <= $top

-- Confident rules with their items and measures.
-- rule_id is the XOR of the antecedent's item keys and the consequent's, the latter rotated left by
-- one of their 63 bits. Users store these ids: the formula must never change.
SELECT
    *,
    xor(xor(antecedent_key, segment_no), (consequent_key & 4611686018427387903) << 1 | (consequent_key >> 62)) AS rule_id,
    count::DOUBLE / antecedent_count::DOUBLE AS confidence,
    $lift AS lift
FROM (
    SELECT
        rule.segment_no,
        rule.antecedent_key,
        xor(rule.earlier_key, rule.last_key) AS consequent_key,
        antecedent.ids AS antecedent,
        consequent.ids AS consequent,
        rule.count,
        antecedent.count AS antecedent_count,
        consequent.count AS consequent_count,
        segment.baskets
    FROM $level AS rule
    JOIN $itemsets AS antecedent ON antecedent.key = rule.antecedent_key
    JOIN $itemsets AS consequent ON consequent.key = xor(xor(rule.earlier_key, rule.last_key), rule.segment_no)
    JOIN $segments AS segment ON segment.segment_no = rule.segment_no
)

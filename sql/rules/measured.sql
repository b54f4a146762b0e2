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
        xor(rule.itemset_key, xor(rule.earlier_key, rule.last_key)) AS antecedent_key,
        xor(rule.earlier_key, rule.last_key) AS consequent_key,
        rule.antecedent,
        rule.consequent,
        rule.count,
        rule.antecedent_count,
        consequent.count AS consequent_count,
        consequent.baskets
    FROM $level AS rule
    JOIN (
        SELECT key, count, baskets FROM $itemsets JOIN $segments USING (segment_no) WHERE len(ids) = $size
    ) AS consequent ON consequent.key = xor(xor(rule.earlier_key, rule.last_key), rule.segment_no)
)

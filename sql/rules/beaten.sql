-- The rules for which a part of the antecedent predicts the same consequent at least as confidently.
SELECT DISTINCT antecedent_key, consequent_key
FROM ($parts) AS rule
JOIN $itemsets AS part ON part.key = rule.part_key
JOIN $itemsets AS whole ON whole.key = xor(rule.part_key, rule.consequent_key)
WHERE whole.count::DOUBLE / part.count::DOUBLE >= rule.confidence

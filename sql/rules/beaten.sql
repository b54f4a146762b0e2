-- The rules for which a part of the antecedent predicts the same consequent at least as confidently.
SELECT DISTINCT rule.row
FROM ($parts) AS rule
JOIN $itemsets AS part ON part.key = rule.part_key
JOIN $itemsets AS whole ON whole.key = xor(part.key, rule.consequent_key)
WHERE whole.count::DOUBLE / part.count::DOUBLE >= rule.confidence

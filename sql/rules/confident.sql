-- The candidates that are confident. Confidence is count(itemset) / count(itemset without the consequent).
SELECT candidate.*, antecedent.key AS antecedent_key
FROM ($candidates) AS candidate
JOIN $itemsets AS antecedent ON antecedent.key = xor(candidate.itemset_key, xor(earlier_key, last_key))
WHERE candidate.count::DOUBLE / antecedent.count::DOUBLE >= $min_confidence

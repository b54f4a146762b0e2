-- The candidates that are confident. Confidence is count(itemset) / count(itemset without the consequent).
SELECT
    candidate.* EXCLUDE (pool, earlier),
    list_filter(pool, lambda id: id <> last_id) AS antecedent,
    list_append(earlier, last_id) AS consequent,
    rest.count AS antecedent_count
FROM ($candidates) AS candidate
JOIN $itemsets AS rest ON rest.key = xor(candidate.itemset_key, xor(earlier_key, last_key))
WHERE candidate.count::DOUBLE / rest.count::DOUBLE >= $min_confidence

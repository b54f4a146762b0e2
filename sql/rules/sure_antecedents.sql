-- By size, the antecedents that confidently predict all the rest of one itemset.
SELECT len(ids), count(*)
FROM $itemsets
WHERE $count::DOUBLE / count::DOUBLE >= $min_confidence AND list_has_all($ids, ids)
GROUP BY ALL

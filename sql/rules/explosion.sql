-- Proving that there are too many rules before any is made.

-- name: longest_itemset
-- The itemset that could have the most rules.
--   $itemsets
SELECT ids, count FROM $itemsets ORDER BY len(ids) DESC, count DESC LIMIT 1;

-- name: sure_antecedents
-- By size, the antecedents that confidently predict all the rest of one itemset.
--   $itemsets, $min_confidence
--   $ids, $count  of that itemset
SELECT len(ids), count(*)
FROM $itemsets
WHERE $count::DOUBLE / count::DOUBLE >= $min_confidence AND list_has_all($ids, ids)
GROUP BY ALL;

-- name: itemset_sizes
--   $itemsets
SELECT len(ids), count(*) FROM $itemsets GROUP BY ALL;

-- name: smallest_part
-- The rules fall into parts at random, by their itemsets. How many has the part with the fewest?
--   $rules, $parts
WITH parts AS (
    SELECT count(*) AS rules FROM $rules GROUP BY (hash(xor(antecedent_key, consequent_key)) >> 40) % $parts
)
SELECT if(count(*) = $parts, min(rules), 0) FROM parts;

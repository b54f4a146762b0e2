-- Seeing in a sample that there are too many rules, before they are made.

-- name: itemset_sizes
-- How many itemsets have each number of items.
--   $itemsets  some frequent itemsets
SELECT len(ids), count(*) FROM $itemsets GROUP BY ALL;

-- name: least_per_part
-- A lower bound on the expected number of rules in one part of the sample. The rules fall into parts at random, by
-- their itemsets. The expected number is all but surely above that of the smallest part, and above the mean less five
-- standard errors.
--   $rules, $parts  the sample's rules, and the number of parts
WITH found AS (
    SELECT (hash(xor(antecedent_key, consequent_key)) >> 40) % $parts AS part, count(*) AS rules FROM $rules GROUP BY part
),
parts AS (
    SELECT coalesce(rules, 0) AS rules FROM range($parts) AS each_part(part) LEFT JOIN found USING (part)
)
SELECT greatest(min(rules), avg(rules) - 5 * stddev(rules) / sqrt($parts)) FROM parts;

-- How many candidates larger_consequents.sql would make, of those that leave an antecedent.
SELECT coalesce(sum(siblings * (siblings - 1) // 2), 0)
FROM (SELECT count(*) AS siblings FROM $level WHERE len(antecedent) > 1 GROUP BY itemset_key, earlier_key)

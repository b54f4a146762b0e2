-- How many candidates larger_consequents.sql would make.
SELECT coalesce(sum(siblings * (siblings - 1) // 2), 0)
FROM (SELECT count(*) AS siblings FROM $level WHERE antecedent_size > 1 GROUP BY itemset_key, earlier_key)

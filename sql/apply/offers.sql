-- What each antecedent offers: each item once, by its best rule. A lower priority is better.
SELECT *, row_number() OVER (PARTITION BY node ORDER BY priority ASC) AS place_in_node
FROM (
    SELECT node, id, min(priority) AS priority, arg_min(rule_no, priority) AS rule_no
    FROM (
        SELECT antecedent_node AS node, id, rule_no, row_number() OVER (ORDER BY $best_first) AS priority
        FROM $rules
        JOIN $parts USING (rule_no)
        JOIN $ends USING (rule_no)
        WHERE is_consequent
    )
    GROUP BY node, id
)

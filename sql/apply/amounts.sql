-- Each side's lines: in baskets that hold the whole rule, and in baskets that hold that side.
LEFT JOIN (
    SELECT
        group_no,
        rule_no,
        sum(total) FILTER (NOT is_consequent) AS left_amount,
        sum(total) FILTER (is_consequent) AS right_amount
    FROM (FROM $parts JOIN $ends USING (rule_no)) AS part
    JOIN $sums AS sums ON sums.id = part.id AND node = whole_node
    GROUP BY group_no, rule_no
) USING (group_no, rule_no)
LEFT JOIN (
    SELECT
        group_no,
        rule_no,
        sum(total) FILTER (NOT is_consequent) AS left_total,
        sum(total) FILTER (is_consequent) AS right_total
    FROM (FROM $parts JOIN $ends USING (rule_no)) AS part
    JOIN $sums AS sums ON sums.id = part.id AND node = if(is_consequent, consequent_node, antecedent_node)
    GROUP BY group_no, rule_no
) USING (group_no, rule_no)
LEFT JOIN (SELECT rule_no, true AS tangled FROM ($tangled)) USING (rule_no)

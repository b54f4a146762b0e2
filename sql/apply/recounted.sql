-- Each rule's counts in each group, zeros included.
SELECT
    wanted.group_no,
    rule_no,
    CAST(coalesce(whole.total, 0) AS BIGINT) AS count,
    CAST(coalesce(left_side.total, 0) AS BIGINT) AS antecedent_count,
    CAST(coalesce(right_side.total, 0) AS BIGINT) AS consequent_count,
    CAST(coalesce(size.total, 0) AS BIGINT) AS baskets
FROM (SELECT group_no, segment_no, ends.* FROM $rules JOIN $ends AS ends USING (rule_no) CROSS JOIN $groups) AS wanted
LEFT JOIN $counts AS whole ON whole.group_no = wanted.group_no AND whole.node = whole_node
LEFT JOIN $counts AS left_side ON left_side.group_no = wanted.group_no AND left_side.node = antecedent_node
LEFT JOIN $counts AS right_side ON right_side.group_no = wanted.group_no AND right_side.node = consequent_node
LEFT JOIN (
    SELECT group_no, segment_no, sum(weight) AS total FROM $baskets GROUP BY group_no, segment_no
) AS size ON size.group_no = wanted.group_no AND size.segment_no = wanted.segment_no

-- `evaluate` counts the stored rules again, on any baskets.

-- name: recounted
-- Each row has one rule's counts in one group, even if they are zero.
--   $rules       the numbered rules
--   $rule_nodes  the trie nodes at which each rule's itemsets end
--   $groups      the numbered groups of baskets
--   $baskets     the numbered baskets
--   $counts      the count of each trie node in each group
WITH wanted AS (
    SELECT group_no, segment_no, nodes.* FROM $rules JOIN $rule_nodes AS nodes USING (rule_no) CROSS JOIN $groups
),
sizes AS (
    SELECT group_no, segment_no, sum(weight) AS total FROM $baskets GROUP BY group_no, segment_no
)
SELECT
    wanted.group_no,
    rule_no,
    CAST(coalesce(whole.total, 0) AS BIGINT) AS count,
    CAST(coalesce(left_side.total, 0) AS BIGINT) AS antecedent_count,
    CAST(coalesce(right_side.total, 0) AS BIGINT) AS consequent_count,
    CAST(coalesce(sizes.total, 0) AS BIGINT) AS baskets
FROM wanted
LEFT JOIN $counts AS whole ON whole.group_no = wanted.group_no AND whole.node = whole_node
LEFT JOIN $counts AS left_side ON left_side.group_no = wanted.group_no AND left_side.node = antecedent_node
LEFT JOIN $counts AS right_side ON right_side.group_no = wanted.group_no AND right_side.node = consequent_node
LEFT JOIN sizes ON sizes.group_no = wanted.group_no AND sizes.segment_no = wanted.segment_no;

-- name: measured
-- Each recounted rule gets its support, confidence and lift. A measure is NULL where it is 0 / 0.
--   $recounted  the rows of recounted
--   $lift       the expression for lift, which needs counts above 0
WITH lifts AS (
    SELECT group_no, rule_no, $lift AS lift FROM (FROM $recounted WHERE count > 0)
)
SELECT
    counts.*,
    count::DOUBLE / nullif(baskets, 0)::DOUBLE AS support,
    count::DOUBLE / nullif(antecedent_count, 0)::DOUBLE AS confidence,
    CASE WHEN antecedent_count > 0 AND consequent_count > 0 THEN coalesce(lift, 0) END AS lift
FROM $recounted AS counts
LEFT JOIN lifts USING (group_no, rule_no);

-- name: with_both_sides
-- These are the rules whose two sides both occur in the group. No other rule has an expected count above 0.
--   $recounted  the rows of recounted
SELECT * FROM $recounted WHERE antecedent_count > 0 AND consequent_count > 0;

-- name: with_ids
-- Each rule gets its sides as lists of ids from the numbering of all items, in which each group of each segment counts
-- as a segment.
--   $rules      the rows of with_both_sides
--   $rule_ids   the item ids of each rule
--   $items      the numbered items of the rules
--   $all_items  the numbered items of every group
WITH sides AS (
    SELECT
        rule_no,
        group_no,
        any_value(known.segment_no) AS segment_no,
        list_sort(list(DISTINCT known.id) FILTER (NOT is_consequent), 'ASC') AS antecedent,
        list_sort(list(DISTINCT known.id) FILTER (is_consequent), 'ASC') AS consequent
    FROM $rule_ids AS member
    JOIN $items AS item USING (id)
    JOIN $all_items AS known ON known.key = item.key AND known.own_segment_no = item.segment_no
    GROUP BY rule_no, group_no
)
SELECT * FROM $rules JOIN sides USING (rule_no, group_no);

-- name: without_customers
-- Each rule gets 0 customers, for baskets that name none.
--   $rules  the rules that were tested against chance
SELECT *, 0::BIGINT AS customers FROM $rules;

-- name: with_chance
-- Each measured rule gets its expected count, adjusted lift, p-value and customers.
--   $measured  the rows of measured, with any columns added since
--   $compared  the rules of with_both_sides, with these columns
SELECT
    rule.*,
    coalesce(expected_count, 0) AS expected_count,
    adjusted_lift,
    coalesce(p_value, 1) AS p_value,
    coalesce(customers, 0) AS customers
FROM $measured AS rule
LEFT JOIN $compared USING (group_no, rule_no);

-- name: overlapping_rules
-- These rules' sums would count a line twice, because two items of one side stand on one row of the source.
--   $rule_ids   the item ids of each rule
--   $items      the numbered items of the rules
--   $lineages   (segment_no, item, other): two items that stand on one row
--   $item_key   the key of `item` in a lineage
--   $other_key  the key of `other` in a lineage
WITH keyed AS (
    SELECT rule_no, is_consequent, id, segment_no, key FROM $rule_ids JOIN $items USING (id)
),
pairs AS MATERIALIZED (
    SELECT rule_no, one.segment_no, one.key AS one_key, two.key AS two_key
    FROM keyed AS one
    JOIN keyed AS two USING (rule_no, is_consequent)
    WHERE one.id < two.id
)
SELECT DISTINCT rule_no
FROM pairs
JOIN $lineages AS lineage ON $item_key = one_key AND $other_key = two_key AND lineage.segment_no = pairs.segment_no;

-- name: no_rules
-- This empty table stands in for overlapping_rules where there are no levels.
SELECT 0 AS rule_no WHERE false;

-- name: side_amounts
-- Each row sums the amounts of a rule's antecedent and consequent, in a group's baskets that hold one of its itemsets.
--   $rule_ids    the item ids of each rule
--   $rule_nodes  the trie nodes at which each rule's itemsets end
--   $amounts     the amount of each item of each trie node in each group
--   $node        the node whose baskets count
SELECT
    group_no,
    rule_no,
    sum(total) FILTER (NOT is_consequent) AS antecedent,
    sum(total) FILTER (is_consequent) AS consequent
FROM (FROM $rule_ids JOIN $rule_nodes USING (rule_no)) AS member
JOIN $amounts AS amounts ON amounts.id = member.id AND node = $node
GROUP BY group_no, rule_no;

-- name: with_amounts
-- Each rule gets its amounts. Sums are made in the amount's own type, so that money adds up exactly, and end as DOUBLE.
--   $measured     the rows of measured, with any columns added since
--   $with_whole   side_amounts in the baskets that hold the whole rule
--   $with_side    side_amounts in the baskets that hold that side
--   $overlapping  the rows of overlapping_rules
SELECT
    rule.*,
    CASE WHEN twice.rule_no IS NULL THEN CAST(coalesce(whole.antecedent, 0) AS DOUBLE) END AS antecedent_amount,
    CASE WHEN twice.rule_no IS NULL THEN CAST(coalesce(whole.consequent, 0) AS DOUBLE) END AS consequent_amount,
    CASE WHEN twice.rule_no IS NULL THEN CAST(coalesce(side.antecedent, 0) AS DOUBLE) END AS antecedent_total,
    CASE WHEN twice.rule_no IS NULL THEN CAST(coalesce(side.consequent, 0) AS DOUBLE) END AS consequent_total,
    (antecedent_count - count) * consequent_amount / nullif(count, 0)::DOUBLE AS missed_amount
FROM $measured AS rule
LEFT JOIN $with_whole AS whole ON whole.group_no = rule.group_no AND whole.rule_no = rule.rule_no
LEFT JOIN $with_side AS side ON side.group_no = rule.group_no AND side.rule_no = rule.rule_no
LEFT JOIN $overlapping AS twice ON twice.rule_no = rule.rule_no;

-- name: evaluation
-- Each row is a recounted rule with the user's items. In each group, the rules that were best when mined come first.
--   $measured  the rows of measured, with any columns added since
--   $rules     the numbered rules
--   $groups    the numbered groups of baskets
SELECT
    segment,
    group_value,
    rule_id,
    antecedent,
    consequent,
    recounted.*,
    mined.confidence AS mined_confidence,
    mined.lift AS mined_lift,
    mined.score
FROM $measured AS recounted
JOIN $rules AS mined USING (rule_no)
JOIN $groups USING (group_no)
ORDER BY segment_no ASC, group_no ASC, mined.score DESC, mined.lift DESC, mined.count DESC, rule_id ASC;

-- `shortlist` picks the few rules that together cover most baskets with their common consequent, the target.

-- name: commonest_consequent
-- One row has the commonest consequent and the number of different consequents. Without rules there is no row.
--   $rules  the stored rules
SELECT CAST(consequent AS VARCHAR[]), count(*) OVER ()
FROM $rules
GROUP BY consequent
ORDER BY count(*) DESC, consequent ASC
LIMIT 1;

-- name: candidates
-- Each row is a rule and a group that has all its items, with the sides in that group's ids. The order breaks ties
-- between rules: the earlier one is picked.
--   $rules      the numbered rules
--   $rule_ids   the item ids of each rule
--   $items      the numbered items of the rules
--   $baskets    the numbered baskets
--   $all_items  the numbered items of every group, where each group of each segment counts as a segment
WITH sides AS (
    SELECT
        rule_no,
        group_no,
        any_value(known.segment_no) AS segment_no,
        count(*) AS items_found,
        list(DISTINCT known.id) FILTER (NOT is_consequent) AS antecedent,
        list(DISTINCT known.id) FILTER (is_consequent) AS consequent
    FROM $rule_ids AS member
    JOIN $items AS item USING (id)
    JOIN $all_items AS known ON known.key = item.key AND known.own_segment_no = item.segment_no
    GROUP BY rule_no, group_no
),
sizes AS (
    SELECT group_no, segment_no, CAST(sum(weight) AS BIGINT) AS baskets FROM $baskets GROUP BY group_no, segment_no
)
SELECT sides.*, sizes.baskets
FROM sides
JOIN $rules AS rule USING (rule_no)
JOIN sizes ON sizes.group_no = sides.group_no AND sizes.segment_no = rule.segment_no
WHERE items_found = len(rule.antecedent) + len(rule.consequent)
ORDER BY len(rule.antecedent) ASC, rule.confidence DESC, rule.count DESC, rule_id ASC;

-- name: picks
-- Each row is a picked rule, with the baskets that it adds rightly and wrongly.
--   $picks  the Arrow table of the picks
SELECT group_no, rule_no, place, CAST(added AS BIGINT) AS added, wrongly_added FROM $picks;

-- name: picked
-- These are the rows that belong to a picked rule.
--   $rows   the numbered rules, or their ids
--   $picks  the rows of picks
SELECT * FROM $rows SEMI JOIN $picks USING (rule_no);

-- name: shortlist
-- Each row is a picked rule, with what it and the earlier picks cover together.
--   $picks      the rows of picks
--   $recounted  the picked rules, recounted in each group
--   $rules      the picked rules, numbered
SELECT
    recounted.*,
    row_number() OVER so_far AS rank,
    added,
    (sum(added) OVER so_far)::DOUBLE / recounted.consequent_count::DOUBLE AS covered,
    (sum(added) OVER so_far)::DOUBLE / (sum(added + wrongly_added) OVER so_far)::DOUBLE AS "precision"
FROM $picks
JOIN $recounted AS recounted USING (group_no, rule_no)
JOIN $rules AS rule USING (rule_no)
WINDOW so_far AS (PARTITION BY rule.segment_no, group_no ORDER BY place ASC)
ORDER BY rule.segment_no ASC, group_no ASC, place ASC;

-- What a report is about: its segments, products and rules, each numbered from 0. Nothing else reaches the page.
-- A product is an item as text, in whichever segment.

-- name: page_segments
-- The page's segments, the largest first. A result without segments has one, which is NULL.
--   $segments        the run table, or some of its rows
--   $segment, $name  a row's segment, and that as text
SELECT
    CAST(row_number() OVER (ORDER BY baskets DESC, $segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no,
    $segment AS segment,
    $name AS name,
    baskets
FROM $segments;

-- name: all_rules
-- Every rule of the result, with its segment's number, its length and its merit.
--   $rules, $segments  from `own_rows` in excerpt.py, and page_segments
--   $merit             how clearly a rule is above chance, or its score if it has one
SELECT rule.*, segment_no, len(antecedent) + len(consequent) AS length, $merit AS merit
FROM $rules AS rule
JOIN $segments AS page ON page.segment IS NOT DISTINCT FROM rule.segment;

-- name: rule_members
-- One row per item of each rule.
--   $rules  all_rules, or some of them
--   $item   `item`, compared by its bytes
SELECT * REPLACE ($item AS item)
FROM (
    SELECT * EXCLUDE (antecedent, consequent), false AS is_consequent, unnest(antecedent) AS item FROM $rules
    UNION ALL
    SELECT * EXCLUDE (antecedent, consequent), true, unnest(consequent) FROM $rules
);

-- name: frequent_items
-- The frequent items of each of the page's segments.
--   $itemsets, $segments  the result's itemsets, and page_segments
--   $segment, $item       a row's segment, and its first item, compared by their bytes
SELECT segment_no, item
FROM (SELECT $segment AS segment, $item AS item FROM $itemsets WHERE size = 1) AS frequent
JOIN $segments AS page ON page.segment IS NOT DISTINCT FROM frequent.segment;

-- name: page_items
-- Each segment's items, with the number of rules that have them on either side.
--   $members  rule_members, of all rules
--   $further  segment_no, item: those to list even if they are in no rule
--   $text     `item` as text
WITH listed AS (
    SELECT segment_no, item, is_consequent FROM $members
    UNION ALL
    SELECT segment_no, item, NULL FROM $further
),
counted AS (
    SELECT segment_no, item, count(*) FILTER (NOT is_consequent) AS on_left, count(*) FILTER (is_consequent) AS on_right
    FROM listed
    GROUP BY segment_no, item
)
SELECT CAST(dense_rank() OVER (ORDER BY encode($text) ASC) - 1 AS INTEGER) AS product_no, $text AS text, *
FROM counted;

-- name: best_of_each_item
-- For each item and side, its shortest and best rules. Items take turns, so that none is left out.
--   $members      rule_members, of all rules
--   $each, $most  how many to take for one item and side, and in all
WITH best AS (
    SELECT segment_no, arg_min(rule_id, (length, -merit, rule_id), $each) AS rule_ids
    FROM $members
    GROUP BY segment_no, item, is_consequent
)
SELECT segment_no, rule_id
FROM (SELECT segment_no, unnest(rule_ids) AS rule_id, generate_subscripts(rule_ids, 1) AS turn FROM best)
GROUP BY segment_no, rule_id
ORDER BY min(turn) ASC, segment_no ASC, rule_id ASC
LIMIT $most;

-- name: best_of_the_rest
-- The keys of the best rules that have not been chosen yet.
--   $rules, $chosen  all_rules, and the keys of those chosen so far
--   $order, $most    what makes a rule better, and how many to choose
SELECT segment_no, rule_id
FROM $rules
ANTI JOIN $chosen USING (segment_no, rule_id)
ORDER BY $order, merit DESC, segment_no ASC, rule_id ASC
LIMIT $most;

-- name: chosen_rules
-- The rules whose keys were chosen.
--   $rules, $chosen  all_rules, and the keys of some
SELECT * FROM $rules SEMI JOIN $chosen USING (segment_no, rule_id);

-- name: page_rules
-- The page's rules, numbered. The page sorts them itself; in this order, neighbours share most figures, which compress
-- well.
--   $rules  all_rules, or chosen_rules
SELECT CAST(row_number() OVER (ORDER BY segment_no ASC, antecedent ASC, rule_id ASC) - 1 AS INTEGER) AS rule_no, *
FROM $rules;

-- name: page_members
-- A row for each product of each of the page's rules.
--   $members, $items  rule_members of page_rules, and page_items
SELECT rule_no, segment_no, is_consequent, product_no FROM $members JOIN $items USING (segment_no, item);

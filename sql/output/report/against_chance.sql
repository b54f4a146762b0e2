-- The page's rules and products against chance, on the baskets that were mined.

-- name: page_ids
-- The page's items, each with its id in the baskets that were read again.
--   $all_items, $text  every item of the transactions, and an item as text
--   $read_segments     read_segments of mined_baskets.sql
--   $items             page_items
WITH read_items AS (
    SELECT id, segment_no AS read_segment_no, is_ancestor, $text AS text FROM $all_items
)
SELECT id, read_segment_no, is_ancestor, page.segment_no, product_no, item
FROM read_items AS read
JOIN $read_segments AS segment USING (read_segment_no)
JOIN $items AS page ON page.segment_no = segment.segment_no AND encode(page.text) = encode(read.text);

-- name: rules_as_ids
-- The page's rules with their sides as lists of those ids, as the model of chance needs them.
--   $rules, $members, $segments, $ids  page_rules, page_members, page_segments and page_ids
WITH sides AS (
    SELECT
        rule_no,
        any_value(read_segment_no) AS read_segment_no,
        list_sort(list(id) FILTER (NOT is_consequent), 'ASC') AS antecedent,
        list_sort(list(id) FILTER (is_consequent), 'ASC') AS consequent
    FROM $members
    JOIN $ids USING (segment_no, product_no)
    GROUP BY rule_no
)
SELECT
    rule_no,
    read_segment_no AS segment_no,
    sides.antecedent,
    sides.consequent,
    count,
    antecedent_count,
    consequent_count,
    baskets
FROM $rules
JOIN sides USING (rule_no)
JOIN $segments USING (segment_no);

-- name: theme_candidates
-- The ids that may be in a theme: the page's products, without their categories.
--   $ids  page_ids
SELECT id FROM $ids WHERE NOT is_ancestor;

-- name: pairs_in_rules
-- The pairs of ids that stand on opposite sides of a rule, in both orders, each as one number.
--   $members, $ids  page_members and page_ids
WITH member_ids AS (
    SELECT rule_no, is_consequent, CAST(id AS BIGINT) AS id FROM $members JOIN $ids USING (segment_no, product_no)
)
SELECT DISTINCT (one.id << 32) + other.id
FROM member_ids AS one
JOIN member_ids AS other ON other.rule_no = one.rule_no AND other.is_consequent <> one.is_consequent;

-- name: theme_members
-- A row for each product of each theme, with the theme's own figures.
--   $members, $figures  the tables of `count_themes` in findings/themes.py
--   $ids                page_ids
SELECT theme_no, place, baskets, count / expected_count AS adjusted_lift, segment_no, product_no, item
FROM $members
JOIN $ids USING (id)
JOIN $figures USING (theme_no);

-- The values that the page is given. Its inputs are the tables of selection.sql.

-- name: segment_list
-- Each segment's name and N, in the page's order.
--   $segments  page_segments
SELECT name, baskets FROM $segments ORDER BY segment_no ASC;

-- name: product_labels
-- Each product with its one label on the page: that of the largest segment that gives it any.
--   $items, $segments         page_items and page_segments
--   $labels, $segment, $item  the result's labels, and a row's segment and item, compared by their bytes
WITH labels_by_segment AS (
    SELECT segment_no, item, label
    FROM (SELECT $segment AS segment, $item AS item, label FROM $labels) AS labelled
    JOIN $segments AS page ON page.segment IS NOT DISTINCT FROM labelled.segment
)
SELECT any_value(text), arg_min(label, segment_no)
FROM $items
JOIN labels_by_segment USING (segment_no, item)
WHERE label IS NOT NULL
GROUP BY product_no;

-- name: product_list
-- Each product as text, in the page's order.
--   $items  page_items
SELECT any_value(text) FROM $items GROUP BY product_no ORDER BY product_no ASC;

-- name: rule_columns
-- Each rule's id, sides and counts. The page derives confidence, support and lift from the counts.
--   $rules, $members  page_rules and page_members
--   $further          those columns of the rules that only some results have, from `consequent_count` on
WITH sides AS (
    SELECT
        rule_no,
        list_sort(list(product_no) FILTER (NOT is_consequent), 'ASC') AS antecedent,
        list_sort(list(product_no) FILTER (is_consequent), 'ASC') AS consequent
    FROM $members
    GROUP BY rule_no
)
SELECT
    CAST(rule_id AS VARCHAR) AS id,
    segment_no AS segment,
    sides.antecedent,
    sides.consequent,
    count,
    antecedent_count,
    $further
FROM $rules
JOIN sides USING (rule_no)
ORDER BY rule_no ASC;

-- name: adjusted_lift_column
-- Each rule's adjusted lift. Five digits are more than the page shows, and keep it small. Rounding the expected count
-- instead would break ties.
--   $rules  rows with rule_no and adjusted_lift
SELECT CAST(printf('%.5g', adjusted_lift) AS DOUBLE) AS adjusted_lift FROM $rules ORDER BY rule_no ASC;

-- name: amount_columns
-- Each rule's amounts, with its counts in the baskets that they come from, which need not be the mined ones.
--   $rules       page_rules
--   $evaluation  those rules, as `evaluate` gives them
--   $amounts     the names of its amounts
SELECT
    priced.count AS priced_count,
    priced.antecedent_count AS priced_antecedent_count,
    if(isfinite(COLUMNS($amounts)), round(COLUMNS($amounts), 2), NULL)
FROM $rules AS rule
JOIN $evaluation AS priced ON priced.rule_id = rule.rule_id AND priced.segment IS NOT DISTINCT FROM rule.segment
ORDER BY rule.rule_no ASC;

-- name: rules_by_product
-- How many rules of the whole result have each product, so that the page can tell what it lacks.
--   $items  page_items
SELECT segment_no AS segment, product_no AS product, on_left, on_right FROM $items ORDER BY ALL ASC;

-- name: rules_by_confidence
-- How many rules of the whole result have each whole per cent of confidence.
--   $rules  all_rules
SELECT segment_no AS segment, CAST(100::HUGEINT * count // antecedent_count AS INTEGER) AS percent, count(*) AS rules
FROM $rules
GROUP BY ALL
ORDER BY ALL ASC;

-- name: priced_member_lines
-- The lines of the themes' products, in the baskets that the amounts come from.
--   $members                  theme_members
--   $items, $lines, $baskets  the numbered tables of counting/baskets.sql
SELECT theme_no, place, basket_no AS basket, amount, weight
FROM $lines
JOIN $items USING (id)
JOIN $members USING (segment_no, item)
JOIN $baskets USING (basket_no);

-- name: no_member_amounts
-- No rows, in place of member_amounts where the report has no revenue.
SELECT 0::BIGINT AS place, 0::DOUBLE AS amount WHERE false;

-- name: theme_list
-- A row for each theme: its segment, products, adjusted lift, baskets and amount, and the amount of each product.
--   $members  theme_members
--   $amounts  member_amounts of findings/pairs.sql
SELECT
    any_value(segment_no),
    list(product_no ORDER BY place ASC),
    any_value(adjusted_lift),
    any_value(baskets),
    CAST(coalesce(sum(amount), 0) AS DOUBLE),
    list(CAST(coalesce(amount, 0) AS DOUBLE) ORDER BY place ASC)
FROM $members AS member
LEFT JOIN $amounts USING (place)
GROUP BY member.theme_no
ORDER BY member.theme_no ASC;

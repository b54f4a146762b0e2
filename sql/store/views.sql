-- The views of a result. Each is stored in the user's file, where a named step could hide one of their tables.

-- name: rule_items
-- One row per item of each rule.
--   $rules     a table of rules
--   $rule_key  rule_id, after segment if there is one
SELECT $rule_key, 'antecedent' AS side, unnest(antecedent) AS item FROM $rules
UNION ALL
SELECT $rule_key, 'consequent' AS side, unnest(consequent) AS item FROM $rules;

-- name: theme_items
-- One row per item of each theme.
--   $themes     a table of themes
--   $theme_key  theme, after segment if there is one
SELECT $theme_key, unnest(items) AS item FROM $themes;

-- name: itemsets_of_rules
-- The itemsets that some rules are made of: each side, and both together.
--   $rules, $itemsets  the tables of one result
--   $segment           the segment column, or NULL
WITH sides AS (
    SELECT $segment AS segment, unnest([antecedent, consequent, antecedent || consequent]) AS items FROM $rules
),
-- As numbers, which no collation can make equal.
wanted AS (
    SELECT list_bit_xor(list_transform(items, lambda item: md5_number(json_array(segment, item)))) AS key FROM sides
)
SELECT *
FROM $itemsets
WHERE list_bit_xor(list_transform(items, lambda item: md5_number(json_array($segment, item)))) IN (FROM wanted);

-- Stored rules as itemsets, for counting on other baskets.

-- name: mined_segments
-- The segments that were mined, numbered from 0 in their order. Without segments, there is one: NULL.
--   $run, $segment  the run table, and its segment
SELECT CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no, segment
FROM (SELECT $segment AS segment FROM $run);

-- name: rules_in_segments
--   $rules, $columns  the rules to apply, and the columns that sqlrules wrote, but for segment and score
--   $segment, $score  a rule's, or NULL
--   $segments         mined_segments
SELECT segment_no, segment, $columns, score
FROM (SELECT $segment AS own_segment, $columns, CAST($score AS DOUBLE) AS score FROM $rules)
JOIN $segments ON own_segment IS NOT DISTINCT FROM segment;

-- name: wanted_items
--   $rules  rules_in_segments
--   $item   the item, compared by its bytes
SELECT segment_no, $item AS item FROM (SELECT segment_no, unnest(antecedent || consequent) AS item FROM $rules);

-- name: applicable_rules
-- Leaves out most of the rules that none of a few baskets meets. The baskets are dealt into 128 groups, one to a bit,
-- and some group must hold all of the antecedent.
--   $rules, $item   as above
--   $lines, $items  numbered
WITH item_groups AS (
    SELECT id, bit_or(CAST(1 AS UHUGEINT) << CAST(basket_no % 128 AS UHUGEINT)) AS bits FROM $lines GROUP BY id
),
needed AS (
    SELECT * REPLACE ($item AS item) FROM (SELECT segment_no, rule_id, unnest(antecedent) AS item FROM $rules)
),
met AS (
    SELECT segment_no, rule_id
    FROM needed
    LEFT JOIN (FROM $items JOIN item_groups USING (id)) USING (segment_no, item)
    GROUP BY segment_no, rule_id
    HAVING bit_and(coalesce(bits, 0)) <> 0
)
SELECT * FROM $rules SEMI JOIN met USING (segment_no, rule_id);

-- name: numbered_rules
--   $rules  rules_in_segments
--   $order  an ORDER BY, or nothing
SELECT CAST(row_number() OVER ($order) AS INTEGER) AS rule_no, * FROM $rules;

-- name: rule_items
-- One row per item of each rule. `place` orders the items of a consequent.
--   $rules  numbered_rules
--   $item   the item, compared by its bytes
SELECT * REPLACE ($item AS item)
FROM (
    SELECT rule_no, segment_no, false AS is_consequent, 0 AS place, unnest(antecedent) AS item FROM $rules
    UNION ALL
    SELECT rule_no, segment_no, true, generate_subscripts(consequent, 1), unnest(consequent) FROM $rules
);

-- name: rule_ids
-- The same, with each item as its id. `priority` orders the items of all consequents, as the rules are ordered.
--   $rule_items, $items  rule_items, and the numbered items
SELECT rule_no, is_consequent, CAST(rule_no AS BIGINT) << 20 | member.place AS priority, id
FROM $rule_items AS member
JOIN $items USING (segment_no, item);

-- name: members
-- The itemsets of each rule that are looked for: its antecedent, its consequent, or the whole of it.
--   $rule_ids
--   $parts  some of those three
SELECT rule_no AS owner, part, id
FROM $rule_ids
JOIN unnest($parts) AS wanted(part) ON part <> CASE WHEN is_consequent THEN 'antecedent' ELSE 'consequent' END;

-- name: rule_nodes
-- Where each rule's itemsets end in the trie.
--   $ends  the trie's
SELECT
    owner AS rule_no,
    max(node) FILTER (part = 'antecedent') AS antecedent_node,
    max(node) FILTER (part = 'consequent') AS consequent_node,
    max(node) FILTER (part = 'whole') AS whole_node
FROM $ends
GROUP BY owner;

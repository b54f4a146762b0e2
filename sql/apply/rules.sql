-- Stored rules as itemsets, for counting on other baskets.

-- name: mined_segments
-- The segments that were mined, numbered from 0 in their order. Without segments, there is one: NULL.
--   $run, $segment  the run table, and its segment
SELECT CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no, segment
FROM (SELECT $segment AS segment FROM $run);

-- name: numbered_rules
--   $rules, $columns  the rules to apply, and the columns that sqlrules wrote, but for segment
--   $segment          a rule's segment
--   $segments         mined_segments
SELECT CAST(row_number() OVER () AS INTEGER) AS rule_no, segment_no, segment, $columns
FROM (SELECT $segment AS own_segment, $columns FROM $rules)
JOIN $segments ON own_segment IS NOT DISTINCT FROM segment;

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
-- The same, with each item as its id.
--   $rule_items, $items  rule_items, and the numbered items
SELECT rule_no, is_consequent, place, id FROM $rule_items JOIN $items USING (segment_no, item);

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

-- These blocks turn stored rules into itemsets of integer ids, to be counted on other baskets.

-- name: mined_segments
-- Each row is a mined segment, numbered from 0 in order. A run without segments has one row, whose segment is NULL.
--   $run      the run table
--   $segment  its segment column, or NULL
SELECT CAST(row_number() OVER (ORDER BY segment ASC NULLS LAST) - 1 AS INTEGER) AS segment_no, segment
FROM (SELECT $segment AS segment FROM $run);

-- name: rules_in_segments
-- Each row is a rule with the number of its segment.
--   $rules     the rules to apply
--   $columns   the columns that sqlrules wrote, except segment and score
--   $segment   a rule's segment, or NULL
--   $score     a rule's score, or NULL
--   $segments  the rows of mined_segments
SELECT segment_no, segment, $columns, score
FROM (SELECT $segment AS own_segment, $columns, CAST($score AS DOUBLE) AS score FROM $rules)
JOIN $segments ON own_segment IS NOT DISTINCT FROM segment;

-- name: wanted_items
-- Each row is an item of a rule, with repeats.
--   $rules  the rows of rules_in_segments
--   $item   the expression for an item, compared by its bytes
SELECT segment_no, $item AS item FROM (SELECT segment_no, unnest(antecedent || consequent) AS item FROM $rules);

-- name: applicable_rules
-- These are the rules that a few baskets may meet. The baskets are dealt into 128 groups, one to a bit, and a rule is
-- kept if some group holds all of its antecedent.
--   $rules  the rows of rules_in_segments
--   $item   the expression for an item, compared by its bytes
--   $lines  the numbered lines of the baskets
--   $items  the numbered items of the rules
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
-- Each rule gets a `rule_no`, from 1.
--   $rules  the rows of rules_in_segments
--   $order  an ORDER BY, or nothing
SELECT CAST(row_number() OVER ($order) AS INTEGER) AS rule_no, * FROM $rules;

-- name: rule_items
-- Each row is an item of a rule. `place` orders the items of a consequent.
--   $rules  the rows of numbered_rules
--   $item   the expression for an item, compared by its bytes
SELECT * REPLACE ($item AS item)
FROM (
    SELECT rule_no, segment_no, false AS is_consequent, 0 AS place, unnest(antecedent) AS item FROM $rules
    UNION ALL
    SELECT rule_no, segment_no, true, generate_subscripts(consequent, 1), unnest(consequent) FROM $rules
);

-- name: rule_ids
-- Each row is an item of a rule, as its id. `priority` orders the items of all consequents, as the rules are ordered.
--   $rule_items  the rows of rule_items
--   $items       the numbered items of the rules
SELECT rule_no, is_consequent, CAST(rule_no AS BIGINT) << 20 | member.place AS priority, id
FROM $rule_items AS member
JOIN $items USING (segment_no, item);

-- name: members
-- Each row is an item of an itemset to look for: a rule's antecedent, its consequent, or the whole rule.
--   $rule_ids  the rows of rule_ids
--   $parts     a list of some of 'antecedent', 'consequent' and 'whole'
SELECT rule_no AS owner, part, id
FROM $rule_ids
JOIN unnest($parts) AS wanted(part) ON part <> CASE WHEN is_consequent THEN 'antecedent' ELSE 'consequent' END;

-- name: rule_nodes
-- Each row has the trie nodes at which a rule's itemsets end.
--   $ends  the node of each (owner, part) in the trie
SELECT
    owner AS rule_no,
    max(node) FILTER (part = 'antecedent') AS antecedent_node,
    max(node) FILTER (part = 'consequent') AS consequent_node,
    max(node) FILTER (part = 'whole') AS whole_node
FROM $ends
GROUP BY owner;

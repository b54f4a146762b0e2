-- `matches`: each basket that holds a rule's antecedent.

-- name: matched
--   $hits        a chunk's
--   $rule_nodes
SELECT hit.basket_no, rule_no, whole.node IS NOT NULL AS complete
FROM $hits AS hit
JOIN $rule_nodes ON hit.node = antecedent_node
LEFT JOIN $hits AS whole ON whole.basket_no = hit.basket_no AND whole.node = whole_node;

-- name: matches
-- The matches, in the user's terms.
--   $matched          of all chunks
--   $baskets, $rules  numbered
SELECT segment, basket, rule_id, complete
FROM $matched
JOIN $baskets AS known USING (basket_no)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rule_id ASC;

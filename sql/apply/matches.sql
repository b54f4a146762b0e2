-- `matches` lists the baskets that hold each rule's antecedent.

-- name: matched
-- Each row is a basket and a rule whose antecedent it holds. `complete` says whether it holds the consequent too.
--   $hits        the trie nodes that each basket of one chunk holds
--   $rule_nodes  the trie nodes at which each rule's itemsets end
SELECT hit.basket_no, rule_no, whole.node IS NOT NULL AS complete
FROM $hits AS hit
JOIN $rule_nodes ON hit.node = antecedent_node
LEFT JOIN $hits AS whole ON whole.basket_no = hit.basket_no AND whole.node = whole_node;

-- name: matches
-- Each row is a match, with the user's basket key and the rule's id.
--   $matched  the rows of matched, from all chunks
--   $baskets  the numbered baskets
--   $rules    the numbered rules
SELECT segment, basket, rule_id, complete
FROM $matched
JOIN $baskets AS known USING (basket_no)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rule_id ASC;

-- The rules whose antecedent a basket holds.
SELECT hit.basket_no, rule_no, whole.node IS NOT NULL AS complete
FROM $hits AS hit
JOIN $ends ON hit.node = antecedent_node
LEFT JOIN $hits AS whole ON whole.basket_no = hit.basket_no AND whole.node = whole_node

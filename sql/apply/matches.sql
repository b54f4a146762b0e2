-- The matches, in the user's terms. The cast takes off the collation.
SELECT $segment CAST(basket AS $key_type) AS basket, rule_id, complete
FROM $found
JOIN $baskets AS known USING (basket_no)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rule_id ASC

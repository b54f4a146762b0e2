-- The matches, in the user's terms.
SELECT $segment basket, rule_id, complete
FROM $found
JOIN $baskets AS known USING (basket_no)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rule_id ASC

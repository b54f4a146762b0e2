-- The recommendations, in the user's terms.
SELECT $segment basket, item, rank, confidence, lift, rule_id
FROM $found
JOIN $baskets AS known USING (basket_no)
JOIN $offers USING (priority)
JOIN $items USING (id)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rank ASC

-- The recommendations, in the user's terms. The casts take off the collation.
SELECT $segment CAST(basket AS $key_type) AS basket, CAST(item AS $item_type) AS item, rank, confidence, lift, rule_id
FROM $found
JOIN $baskets AS known USING (basket_no)
JOIN $offers USING (priority)
JOIN $items USING (id)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rank ASC

-- Each basket's size as max_basket_size counts it: distinct items, without their ancestors.
SELECT segment, basket, weight, count(DISTINCT item) AS size FROM $lines WHERE $is_item GROUP BY ALL

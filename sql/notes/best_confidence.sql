-- The highest confidence of any rule. It belongs to one with a single item as consequent.
SELECT max(itemset.count::DOUBLE / antecedent.count::DOUBLE)
FROM (SELECT key, count, unnest(ids) AS id FROM $itemsets) AS itemset
JOIN $items AS item USING (id)
JOIN $itemsets AS antecedent ON antecedent.key = xor(itemset.key, item.key)

-- A cart's items, and the spellings that they were mined under.
SELECT item FROM ($cart)
UNION ALL
SELECT items[1] FROM $itemsets WHERE size = 1 AND lower(items[1]) IN (SELECT lower(item) FROM ($cart))

-- No rule of an itemset has a lift above 1 / support. The margin allows for rounding.
SELECT itemset.*
FROM $itemsets AS itemset
JOIN $segments USING (segment_no)
WHERE baskets::DOUBLE / count::DOUBLE * 1.000001 >= $lift

-- What each basket adds to the amount of each item of each itemset that it holds, for each time that it occurred.
SELECT group_no, node, id, amount * weight AS total
FROM (SELECT basket_no, node, unnest(ids) AS id FROM $hits JOIN $paths USING (node))
JOIN $held USING (basket_no, id)
JOIN $baskets USING (basket_no)

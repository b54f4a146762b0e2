-- What each basket adds to the count of each itemset that it holds.
SELECT group_no, node, weight AS total FROM $hits JOIN $baskets USING (basket_no)

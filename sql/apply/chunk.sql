-- Some baskets' items. A repeated line counts once for support, and in full for the amount.
SELECT basket_no, id, sum(amount) AS amount FROM $held WHERE $within GROUP BY basket_no, id

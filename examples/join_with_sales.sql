-- Sales that are part of a strong rule, by category. Mine the example shop first.
--
-- Rules share products, so a plain join of rules_items to sales repeats a line for every rule that has
-- its product. The SEMI JOIN below keeps a line once, however many rules it takes part in.
WITH strong AS (
    SELECT rule_id, len(antecedent) + len(consequent) AS size FROM rules WHERE lift >= 5
),
-- The orders that hold all the products of a rule, with those products.
complete AS (
    SELECT order_id, unnest(list(DISTINCT product)) AS product
    FROM strong
    JOIN rules_items USING (rule_id)
    JOIN sales ON sales.product = rules_items.item
    GROUP BY order_id, rule_id, size
    HAVING count(DISTINCT product) = size
)
SELECT category, count(*) AS lines, sum(quantity * price) AS revenue
FROM sales
SEMI JOIN complete USING (order_id, product)
GROUP BY category
ORDER BY revenue DESC;

-- For each rule, the orders that hold all its products, and what those products brought in there.
-- Rules share lines, so the revenue does not add up across rules.
WITH rule_products AS (
    SELECT rule_id, unnest(antecedent || consequent) AS product, len(antecedent || consequent) AS size
    FROM {{ ref('basket_rules') }}
),
complete_orders AS (
    SELECT rule_id, sum(amount) AS amount
    FROM rule_products
    JOIN {{ ref('order_lines') }} USING (product)
    GROUP BY rule_id, order_id, size
    HAVING count(DISTINCT product) = size
)
SELECT rule_id, antecedent, consequent, lift, count(*) AS orders, sum(amount) AS revenue
FROM {{ ref('basket_rules') }}
JOIN complete_orders USING (rule_id)
GROUP BY ALL

{{ config(materialized='view') }}

-- What was sold, without any returns.
SELECT order_id, product, quantity * price AS amount
FROM {{ source('shop', 'sales') }}
WHERE quantity > 0

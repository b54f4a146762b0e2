-- `backtest`: one item of each basket is hidden, and looked for among the offers for the rest.

-- name: hidden_items
-- The item that is hidden from each basket of two or more. Only the basket's key and its items decide which.
--   $lines
--   $product                  a line's own item, also on the lines of its ancestors
--   $basket_text, $item_text  the basket and the product as text
SELECT segment, basket, arg_min(product, md5($basket_text || '/' || $item_text)) AS item
FROM (SELECT segment, basket, $product AS product FROM $lines)
WHERE product IS NOT NULL
GROUP BY segment, basket
HAVING min(product) < max(product);

-- name: carts
-- Those baskets without any line of the hidden item. An ancestor of it stays only where another item has it too.
--   $lines, $product, $hidden
SELECT line.*
FROM (SELECT *, $product AS product FROM $lines) AS line
JOIN $hidden AS hidden ON hidden.basket = line.basket AND hidden.segment IS NOT DISTINCT FROM line.segment
WHERE product IS DISTINCT FROM hidden.item;

-- name: trials
-- The carts of the mined segments, each with its hidden item.
--   $hidden, $baskets  with segment_no, and numbered
--   $key               what two items must share to be the same
SELECT basket_no, segment_no, weight, $key AS hidden_key
FROM $hidden
JOIN $baskets USING (segment_no, basket)
WHERE segment_no >= 0;

-- name: outcomes
-- The baskets to which a method offered each item, by its rank where it was the hidden one, and else under NULL.
--   $method, $offers, $trials, $key
--   $item  the offered item, compared by its bytes
SELECT
    $method AS method,
    segment_no,
    $item AS item,
    CASE WHEN $key = hidden_key THEN rank END AS hit_rank,
    sum(weight) AS weight
FROM $offers
JOIN $trials USING (basket_no)
GROUP BY ALL;

-- name: backtest
-- Wilson's interval. All repeats of a weighted basket hide the same item, so it takes Kish's effective number of trials.
--   $trials, $outcomes
--   $catalogue, $segments  of the result
--   $item                  as above
WITH totals AS (
    SELECT segment_no, sum(weight) AS baskets, pow(sum(weight), 2) / sum(pow(weight, 2)) AS effective
    FROM $trials
    GROUP BY segment_no
),
hits AS (
    SELECT
        method,
        segment_no,
        sum(weight) FILTER (hit_rank IS NOT NULL) AS hits,
        sum(weight::DOUBLE / hit_rank ORDER BY hit_rank ASC, weight ASC) AS reciprocals,
        count(DISTINCT $item) FILTER ($item NOT IN (SELECT $item FROM $catalogue WHERE is_ancestor)) AS offered
    FROM $outcomes
    GROUP BY method, segment_no
),
methods AS (
    SELECT
        unnest(['rules', 'best sellers']) AS method,
        segment_no,
        mined.segment,
        count(item) FILTER (NOT is_ancestor) AS products
    FROM $segments AS mined
    LEFT JOIN $catalogue AS known ON known.segment IS NOT DISTINCT FROM mined.segment
    GROUP BY segment_no, mined.segment
)
SELECT
    segment_no,
    segment,
    method,
    CAST(baskets AS BIGINT) AS baskets,
    coalesce(hits, 0)::DOUBLE / baskets::DOUBLE AS hit_rate,
    pow(1.959964::DOUBLE, 2) / effective AS spread,
    sqrt(spread * hit_rate * (1 - hit_rate) + pow(spread, 2) / 4) AS half_width,
    least(hit_rate, greatest(0, (hit_rate + spread / 2 - half_width) / (1 + spread))) AS hit_rate_low,
    greatest(hit_rate, least(1, (hit_rate + spread / 2 + half_width) / (1 + spread))) AS hit_rate_high,
    coalesce(reciprocals, 0) / baskets::DOUBLE AS mrr,
    coalesce(offered::DOUBLE / nullif(products, 0), 0) AS coverage
FROM methods
JOIN totals USING (segment_no)
LEFT JOIN hits USING (method, segment_no);

-- name: in_order
--   $rows  from backtest
SELECT * FROM $rows ORDER BY segment_no ASC, method DESC;

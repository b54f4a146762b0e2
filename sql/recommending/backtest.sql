-- `backtest`: one item of each basket is hidden, and looked for among the offers for the rest.

-- name: hidden_items
-- The item that is hidden from each basket of two or more. Only the basket's key and its items decide which.
--   $lines                    the lines of the baskets to test
--   $product                  a line's own item, also on the lines of its ancestors
--   $basket_text, $item_text  the basket and the product as text
SELECT segment, basket, arg_min(product, md5($basket_text || '/' || $item_text)) AS item
FROM (SELECT segment, basket, $product AS product FROM $lines)
WHERE product IS NOT NULL
GROUP BY segment, basket
HAVING min(product) < max(product);

-- name: carts
-- The baskets' lines without those of the hidden item. Its ancestor stays only where another item has it too.
--   $lines, $hidden  the lines of the baskets to test, and the rows of hidden_items
--   $product         a line's own item, also on the lines of its ancestors
SELECT line.*
FROM (SELECT *, $product AS product FROM $lines) AS line
JOIN $hidden AS hidden ON hidden.basket = line.basket AND hidden.segment IS NOT DISTINCT FROM line.segment
WHERE product IS DISTINCT FROM hidden.item;

-- name: trials
-- The carts of the mined segments, each with its hidden item.
--   $hidden, $baskets  the rows of hidden_items with their segment_no, and the numbered baskets
--   $key               the key by which items are matched
SELECT basket_no, segment_no, weight, $key AS hidden_key
FROM $hidden
JOIN $baskets USING (segment_no, basket)
WHERE segment_no >= 0;

-- name: outcomes
-- The weight of the baskets to which a method offered each item. hit_rank is NULL unless it was the hidden item.
--   $method, $offers  the method's name, and its offers
--   $trials           the rows of trials
--   $key, $item       the offered item's key for matching, and the item compared by its bytes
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
-- The hit rate with Wilson's interval, the mean reciprocal rank and the coverage, for each method and segment. All
-- repeats of a weighted basket hide the same item, so the interval takes Kish's effective number of trials.
--   $trials, $outcomes     the rows of those blocks
--   $catalogue, $segments  the result's items and segments
--   $item                  the column `item`, compared by its bytes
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
-- The figures by segment, with the rules before the best sellers.
--   $rows  the rows of backtest
SELECT * FROM $rows ORDER BY segment_no ASC, method DESC;

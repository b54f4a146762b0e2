-- What to offer one cart (see also store/macro.sql), and what to offer every basket.

-- name: with_spellings
-- A cart's items, and the spellings that they were mined under.
--   $cart      item
--   $itemsets  the result's
SELECT item FROM $cart
UNION ALL
SELECT items[1] FROM $itemsets WHERE size = 1 AND lower(items[1]) IN (SELECT lower(item) FROM $cart);

-- name: with_ancestors
-- A cart holds its items' ancestors too.
--   $cart    item
--   $levels  the result's
--   $item    what two spellings of an item have in common
SELECT item FROM $cart
UNION ALL
SELECT ancestor FROM $levels WHERE $item IN (SELECT $item FROM $cart);

-- name: cart_list
--   $cart  item
(SELECT list(item) FROM $cart WHERE item IS NOT NULL);

-- name: segment_names
--   $run  the run table
SELECT CAST(segment AS VARCHAR) FROM $run ORDER BY segment ASC NULLS LAST;

-- name: catalogue
-- Every item that the mined source had.
--   $run  the run table
SELECT unnest(catalogue) AS item FROM $run;

-- name: known_items
-- The cart's items, as typed, that are in the catalogue.
--   $cart       typed, item
--   $catalogue
--   $item       as in with_ancestors
SELECT typed FROM $cart WHERE $item IN (SELECT $item FROM $catalogue);

-- name: offers
-- What each antecedent offers: each item once, by its best rule. A lower priority is better.
--   $rules, $rule_ids, $rule_nodes  numbered
--   $best_first                     the order of offers
WITH prioritised AS (
    SELECT antecedent_node AS node, id, rule_no, row_number() OVER (ORDER BY $best_first) AS priority
    FROM $rules
    JOIN $rule_ids USING (rule_no)
    JOIN $rule_nodes USING (rule_no)
    WHERE is_consequent
),
best AS (
    SELECT node, id, min(priority) AS priority, arg_min(rule_no, priority) AS rule_no FROM prioritised GROUP BY node, id
)
SELECT *, row_number() OVER (PARTITION BY node ORDER BY priority ASC) AS place_in_node FROM best;

-- name: best_offers
-- Each basket's best offers of items that it lacks.
--   $hits, $lines  a chunk's
--   $offers
--   $n             offers for each basket
WITH offered AS (
    SELECT basket_no, id, min(priority) AS priority
    FROM $hits
    JOIN $offers USING (node)
    -- An offer further down its antecedent's list comes after n that the basket lacks.
    WHERE place_in_node <= $n + (SELECT max(items) FROM (SELECT count(*) AS items FROM $lines GROUP BY basket_no))
    GROUP BY basket_no, id
)
SELECT basket_no, priority, row_number() OVER (PARTITION BY basket_no ORDER BY priority ASC) AS rank
FROM offered
ANTI JOIN $lines USING (basket_no, id)
QUALIFY rank <= $n;

-- name: recommendations
-- The recommendations, in the user's terms.
--   $best_offers                      of all chunks
--   $offers
--   $baskets, $items, $rules          numbered
SELECT segment, basket, item, rank, confidence, lift, rule_id
FROM $best_offers
JOIN $baskets AS known USING (basket_no)
JOIN $offers USING (priority)
JOIN $items USING (id)
JOIN $rules AS rule USING (rule_no)
ORDER BY rule.segment_no ASC, known.basket ASC, rank ASC;

-- What to offer every basket. The order of offers is that of query.sql.

-- name: allowed_items
-- The ids of the items that `only` allows.
--   $items       the numbered items
--   $is_allowed  whether `only` allows an item
SELECT id FROM $items WHERE $is_allowed;

-- name: offers
-- What each antecedent offers, best first: each item once, by its best rule.
--   $rules, $rule_ids  the numbered rules, and a row for each of their items
--   $rule_nodes        the trie's node for each rule's antecedent
--   $allowed           the rows of allowed_items
WITH best AS (
    SELECT antecedent_node AS node, id, min(priority) AS priority, min(rule_no) AS rule_no
    FROM $rule_ids
    JOIN $rule_nodes USING (rule_no)
    SEMI JOIN $allowed USING (id)
    WHERE is_consequent
    GROUP BY node, id
)
SELECT node, id, rule_no, coalesce(score, 0) AS score FROM best JOIN $rules USING (rule_no) ORDER BY priority ASC;

-- name: held_items
-- The ids that each basket holds.
--   $lines  the lines of one chunk of baskets
SELECT basket_no, id FROM $lines;

-- name: best_offers
-- Each basket's best offers of items that it lacks.
--   $chosen  the offers that recommending/choosing/many_baskets.py chose
--   $items   the numbered items
SELECT basket_no, item, CAST(rank AS BIGINT) AS rank, rule_no, score FROM $chosen JOIN $items USING (id);

-- name: keyed_best_sellers
-- The best sellers, each with its segment's number and the key by which it is matched with lines.
--   $best_sellers, $segments  the rows of best_sellers in assortment.sql, and the numbered segments
--   $key                      the expression for that key
SELECT segment_no, item, $key AS key, place
FROM $best_sellers AS seller
JOIN $segments AS known ON known.segment IS NOT DISTINCT FROM seller.segment;

-- name: fillers
-- Best sellers for each basket's empty places: those that it neither holds nor has been offered.
--   $offers, $lines, $baskets  the offers so far, all lines, and the numbered baskets
--   $best_sellers              the rows of keyed_best_sellers
--   $n                         the number of offers for each basket
WITH taken AS (
    SELECT basket_no, place, 1 AS offered
    FROM $offers
    JOIN $baskets USING (basket_no)
    LEFT JOIN $best_sellers USING (segment_no, item)
    UNION ALL
    SELECT basket_no, place, 0 FROM $lines JOIN $best_sellers USING (segment_no, key)
),
with_room AS (
    SELECT basket_no, segment_no, CAST(coalesce(sum(offered), 0) AS BIGINT) AS offers, list(place) AS places
    FROM $baskets
    LEFT JOIN taken USING (basket_no)
    GROUP BY basket_no, segment_no
    HAVING offers < $n
),
-- A taken place further down than this comes after n free ones, so it can be forgotten.
near_top AS (
    SELECT * REPLACE (list_filter(places, lambda place: place <= $n + len(places)) AS places) FROM with_room
),
free AS (
    SELECT * REPLACE (list_filter(generate_series(1, depth), lambda place: NOT list_contains(places, place)) AS places)
    FROM (SELECT *, least($n + len(places), (SELECT count(*) FROM $best_sellers)) AS depth FROM near_top)
)
SELECT basket_no, item, offers + nth AS rank, CAST(NULL AS INTEGER) AS rule_no, CAST(NULL AS DOUBLE) AS score
FROM (
    SELECT basket_no, segment_no, offers,
        unnest(places[:$n - offers]) AS place, generate_subscripts(places[:$n - offers], 1) AS nth
    FROM free
)
JOIN $best_sellers USING (segment_no, place);

-- name: recommendations
-- The offers with the user's own segments and baskets, and the measures of their rules.
--   $best_offers                 the offers of all chunks
--   $baskets, $segments, $rules  the numbered baskets, segments and rules
SELECT mined.segment, basket, item, rank, confidence, lift, rule_id, offer.score
FROM $best_offers AS offer
JOIN $baskets AS known USING (basket_no)
JOIN $segments AS mined USING (segment_no)
LEFT JOIN $rules USING (rule_no)
ORDER BY mined.segment_no ASC, known.basket ASC, rank ASC;

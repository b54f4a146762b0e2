-- What to offer every basket. The order of offers is that of store/macro.sql.

-- name: allowed_items
--   $items       numbered
--   $is_allowed  whether `only` allows an item
SELECT id FROM $items WHERE $is_allowed;

-- name: offers
-- What each antecedent offers: each item once, by its best rule. Rules are numbered best first, and a lower priority is better.
--   $rules, $rule_ids, $rule_nodes  numbered
--   $allowed
WITH best AS (
    SELECT antecedent_node AS node, id, min(priority) AS priority, min(rule_no) AS rule_no
    FROM $rule_ids
    JOIN $rule_nodes USING (rule_no)
    SEMI JOIN $allowed USING (id)
    WHERE is_consequent
    GROUP BY node, id
)
SELECT best.*, score, row_number() OVER (PARTITION BY node ORDER BY priority ASC) AS place_in_node
FROM best
JOIN $rules USING (rule_no);

-- name: may_be_among_best
-- Without scores to sum, an offer further down its antecedent's list comes after n that the basket lacks.
--   $lines, $n
place_in_node <= $n + (SELECT max(items) FROM (SELECT count(*) AS items FROM $lines GROUP BY basket_no));

-- name: best_offers
-- Each basket's best offers of items that it lacks.
--   $hits, $lines, $in_part  a chunk's, and which of its baskets
--   $offers, $may_count      and which of those can matter
--   $merit                   what offers are ranked by: their score, or else their best rule
--   $items
--   $n                       offers for each basket
WITH offered AS (
    SELECT basket_no, id, min(priority) AS priority, min(rule_no) AS rule_no, sum(score) AS score
    FROM $hits
    JOIN $offers USING (node)
    WHERE $in_part AND $may_count
    GROUP BY basket_no, id
),
lacked AS (
    SELECT *, $merit AS merit FROM offered ANTI JOIN $lines USING (basket_no, id)
),
-- Sorting all offers would take most of the time, and those with less merit than the nth cannot matter.
cutoffs AS (
    SELECT basket_no, max(merit, least($n, 100))[$n] AS cutoff FROM lacked GROUP BY basket_no
),
ranked AS (
    SELECT *, row_number() OVER (PARTITION BY basket_no ORDER BY merit DESC, priority ASC) AS rank
    FROM lacked
    JOIN cutoffs USING (basket_no)
    WHERE merit >= coalesce(cutoff, merit)
    QUALIFY rank <= $n
)
SELECT basket_no, item, rank, rule_no, score FROM ranked JOIN $items USING (id);

-- name: keyed_best_sellers
--   $best_sellers, $segments
--   $key  what an item must share with a line's to be the same
SELECT segment_no, item, $key AS key, place
FROM $best_sellers AS seller
JOIN $segments AS known ON known.segment IS NOT DISTINCT FROM seller.segment;

-- name: fillers
-- Best sellers for each basket's empty places: those that it neither holds nor has been offered.
--   $offers, $lines, $baskets  the offers so far, and all lines of the numbered baskets
--   $best_sellers              keyed_best_sellers
--   $n                         offers for each basket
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
-- A place further down than this comes after n free ones, so it is in nobody's way.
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
-- The recommendations, in the user's terms.
--   $best_offers                 of all chunks
--   $baskets, $segments, $rules  numbered
SELECT mined.segment, basket, item, rank, confidence, lift, rule_id, offer.score
FROM $best_offers AS offer
JOIN $baskets AS known USING (basket_no)
JOIN $segments AS mined USING (segment_no)
LEFT JOIN $rules USING (rule_no)
ORDER BY mined.segment_no ASC, known.basket ASC, rank ASC;

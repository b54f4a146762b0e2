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

-- name: held_best_sellers
--   $lines, $best_sellers  all lines of the baskets, and keyed_best_sellers
SELECT DISTINCT basket_no, item FROM $lines JOIN $best_sellers USING (segment_no, key);

-- name: fillers
-- Best sellers for each basket's empty places: those that it neither holds nor has been offered.
--   $offers, $held, $best_sellers, $baskets
--   $n  offers for each basket
WITH taken AS (
    SELECT basket_no, item, true AS is_offer FROM $offers
    UNION ALL
    SELECT basket_no, item, false FROM $held
),
with_room AS (
    SELECT basket_no, segment_no, count(item) FILTER (is_offer) AS offers, count(item) FILTER (NOT is_offer) AS held
    FROM $baskets
    LEFT JOIN taken USING (basket_no)
    GROUP BY basket_no, segment_no
    HAVING offers < $n
),
-- No basket needs to look further down the list than this.
candidates AS (
    SELECT *, unnest(generate_series(1, least($n + held, (SELECT count(*) FROM $best_sellers)))) AS place FROM with_room
)
SELECT
    basket_no,
    item,
    offers + row_number() OVER (PARTITION BY basket_no ORDER BY place ASC) AS rank,
    CAST(NULL AS INTEGER) AS rule_no,
    CAST(NULL AS DOUBLE) AS score
FROM candidates
JOIN $best_sellers USING (segment_no, place)
ANTI JOIN taken USING (basket_no, item)
QUALIFY rank <= $n;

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

-- What to offer one cart. `Result.recommend` runs this query, and it is stored as the macro sqlrules_recommend.
-- A change here needs a new REVISION in sqlrules/store/macro.py.

-- name: cart_holds
-- Whether the cart holds an item. Text must agree byte for byte, whatever the caller's collation.
--   $item  an item of a rule
(
    list_contains(cart_items, $item)
    AND (typeof($item) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST($item AS VARCHAR))))
);

-- name: named_measure
-- A rule's measure. Without a name, it is its score if it has one, and else its confidence.
--   $rank_by  the measure's name, or NULL
--   $score    the rule's score, or NULL
CASE coalesce($rank_by, 'score')
    WHEN 'score' THEN coalesce($score, confidence)
    WHEN 'confidence' THEN confidence
    WHEN 'lift' THEN lift
    WHEN 'support' THEN support
    -- Leverage times N squared, in integers, so that equal leverages tie.
    WHEN 'leverage' THEN CAST(
        CAST("count" AS HUGEINT) * CAST("count" / nullif(support, 0) AS BIGINT)
        - CAST(antecedent_count AS HUGEINT) * consequent_count AS DOUBLE
    )
END;

-- name: best_rule_first
-- The order of rules: by the chosen measure, then the other of confidence and lift, then as `top` breaks ties.
--   $measure  the expression named_measure, or another measure
$measure DESC NULLS LAST,
lift DESC NULLS LAST,
confidence DESC NULLS LAST,
"count" DESC,
len(antecedent) + len(consequent) ASC,
rule_id ASC;

-- name: optional_score
-- The column `score`, or NULL if there is none. COLUMNS(...) must find something, which is what `no_score` is for.
coalesce(UNPACK(TRY_CAST(COLUMNS('^(score|no_score)$$') AS DOUBLE)));

-- name: sqlrules_offers
-- Each item that the cart lacks, once for each rule that offers it.
--   $rules, $cart                         the macro's arguments
--   $cart_holds_needed, $cart_holds_item  cart_holds, of an antecedent's item and of the offered one
WITH sqlrules_applied AS (
    SELECT *, unnest(consequent) AS item, generate_subscripts(consequent, 1) AS place
    FROM (
        SELECT
            unnest(cart_items) AS cart_item,
            generate_subscripts(cart_items, 1) AS cart_place,
            cart_items,
            list_transform(cart_items, lambda held: encode(CAST(held AS VARCHAR))) AS cart_bytes
        FROM (SELECT $cart AS cart_items)
    )
    -- An equality gives a lateral join something to look rules up by.
    JOIN $rules ON antecedent[1] = cart_item
    -- The first test is only there for speed: it rules out nearly all. By the second, a repeated item counts once.
    WHERE CASE WHEN list_contains(cart_items, antecedent[-1]) AND cart_place = list_position(cart_items, cart_item)
        THEN len(list_filter(antecedent, lambda needed: NOT $cart_holds_needed)) = 0 END
)
SELECT * FROM sqlrules_applied WHERE NOT $cart_holds_item;

-- name: recommend
-- Each offered item once, by its best rule. Scores are whole multiples of one power of two, so their sum is exact.
-- COLUMNS(...) takes in `segment` and `score` where the rules have them. Each segment is ranked apart.
--   $offers, $score, $best_rule_first  the blocks sqlrules_offers, optional_score and best_rule_first
--   $rank_by                           the measure's name, or NULL
--   $is_wanted                         whether an offer's rank is good enough
WITH sqlrules_keyed AS (
    SELECT
        *,
        encode(CAST(row(*COLUMNS('^(segment|item)$$')) AS VARCHAR)) AS item_key,
        encode(CAST(row(*COLUMNS('^(segment|no_score)$$')) AS VARCHAR)) AS segment_key,
        $score AS rule_score
    FROM (SELECT *, CAST(NULL AS DOUBLE) AS no_score FROM $offers)
),
sqlrules_best AS (
    SELECT
        COLUMNS('^(segment|segment_key|item|confidence|lift|rule_id|priority)$$'),
        sum(TRY_CAST(COLUMNS('^(score|no_score)$$') AS DOUBLE)) OVER of_item AS "\1"
    FROM (SELECT *, row_number() OVER (ORDER BY $best_rule_first, place ASC) AS priority FROM sqlrules_keyed)
    WINDOW of_item AS (PARTITION BY item_key)
    QUALIFY priority = min(priority) OVER of_item
),
sqlrules_ranked AS (
    SELECT *, row_number() OVER (
        PARTITION BY segment_key
        ORDER BY CASE WHEN coalesce($rank_by, 'score') = 'score' THEN offer_score END DESC NULLS LAST, priority ASC
    ) AS rank
    FROM (SELECT *, $score AS offer_score FROM sqlrules_best)
)
SELECT COLUMNS('^(segment|item)$$'), rank, confidence, lift, COLUMNS('^(rule_id|score)$$')
FROM sqlrules_ranked
WHERE $is_wanted
ORDER BY COLUMNS('^(segment|rank)$$') ASC NULLS LAST;

-- name: checked_rank
-- Whether an offer is among the stored macro's best n. It also checks `rank_by`, since no Python runs before it.
CASE
    WHEN rank_by = 'score' AND offer_score IS NULL THEN error('These rules have no score')
    WHEN rank_by NOT IN ('score', 'confidence', 'lift', 'leverage', 'support')
        THEN error('rank_by must be score, confidence, lift, leverage or support')
    ELSE rank <= n
END;

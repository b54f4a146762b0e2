-- What to offer one cart: each item that it lacks, once, by its best rule. This is also the stored macro.
-- COLUMNS(...) takes in `segment` where the rules have one, so that each segment is ranked apart.
WITH sqlrules_offers AS (
    SELECT *, unnest(consequent) AS item, generate_subscripts(consequent, 1) AS place, true AS any_item
    FROM (
        SELECT
            unnest(cart_items) AS cart_item,
            cart_items,
            list_transform(cart_items, lambda held: encode(CAST(held AS VARCHAR))) AS cart_bytes
        FROM (SELECT $cart AS cart_items)
    )
    -- An equality gives a lateral join something to look rules up by.
    JOIN $rules ON antecedent[1] = cart_item
    -- The first test is only there for speed: it rules out nearly all.
    WHERE CASE WHEN list_contains(cart_items, antecedent[-1])
        THEN len(list_filter(antecedent, lambda needed: NOT $holds_needed)) = 0 END
),
sqlrules_ordered AS (
    SELECT
        COLUMNS('^(segment|item|confidence|lift|rule_id)$$'),
        encode(CAST(row(*COLUMNS('^(segment|item)$$')) AS VARCHAR)) AS item_key,
        encode(CAST(row(*COLUMNS('^(segment|any_item)$$')) AS VARCHAR)) AS segment_key,
        row_number() OVER (ORDER BY $best_first) AS priority
    FROM sqlrules_offers
    WHERE NOT $holds_item
),
sqlrules_ranked AS (
    SELECT *, row_number() OVER (PARTITION BY segment_key ORDER BY priority ASC) AS rank
    FROM (FROM sqlrules_ordered QUALIFY row_number() OVER (PARTITION BY item_key ORDER BY priority ASC) = 1)
)
SELECT COLUMNS('^(segment|item)$$'), rank, confidence, lift, rule_id
FROM sqlrules_ranked
WHERE CASE
    WHEN $rank_by IN ('confidence', 'lift', 'leverage', 'support') THEN rank <= $n
    ELSE error('rank_by must be confidence, lift, leverage or support')
END
ORDER BY COLUMNS('^(segment|rank)$$') ASC NULLS LAST

-- What to offer one cart. `Result.recommend` runs this query, and it is stored as the macro sqlrules_recommend.

-- name: cart_holds
-- Whether the cart holds an item. Text must agree byte for byte, whatever the caller's collation.
--   $item  an item of a rule
(
    list_contains(cart_items, $item)
    AND (typeof($item) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST($item AS VARCHAR))))
);

-- name: named_measure
-- One of the measures that every table of rules has.
--   $rank_by  the measure's name
CASE $rank_by
    WHEN 'confidence' THEN confidence
    WHEN 'lift' THEN lift
    WHEN 'support' THEN support
    -- Leverage times N squared, in integers, so that equal leverages tie.
    WHEN 'leverage' THEN CAST(
        CAST("count" AS HUGEINT) * CAST("count" / nullif(support, 0) AS BIGINT)
        - CAST(antecedent_count AS HUGEINT) * consequent_count AS DOUBLE
    )
END;

-- name: best_offer_first
-- The order of offers: by the chosen measure, then the other of confidence and lift, then as `top` breaks ties.
--   $measure
$measure DESC NULLS LAST,
lift DESC NULLS LAST,
confidence DESC NULLS LAST,
"count" DESC,
len(antecedent) + len(consequent) ASC,
rule_id ASC,
place ASC;

-- name: recommend
-- Each item that the cart lacks, once, by its best rule.
-- COLUMNS(...) takes in `segment` where the rules have one, so that each segment is ranked apart.
--   $rules, $cart                          the macro's arguments
--   $is_wanted                             whether an offer's rank is good enough
--   $cart_holds_needed, $cart_holds_item   cart_holds, of an antecedent's item and of the offered one
--   $best_first                            best_offer_first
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
        THEN len(list_filter(antecedent, lambda needed: NOT $cart_holds_needed)) = 0 END
),
sqlrules_ordered AS (
    SELECT
        COLUMNS('^(segment|item|confidence|lift|rule_id)$$'),
        encode(CAST(row(*COLUMNS('^(segment|item)$$')) AS VARCHAR)) AS item_key,
        encode(CAST(row(*COLUMNS('^(segment|any_item)$$')) AS VARCHAR)) AS segment_key,
        row_number() OVER (ORDER BY $best_first) AS priority
    FROM sqlrules_offers
    WHERE NOT $cart_holds_item
),
sqlrules_ranked AS (
    SELECT *, row_number() OVER (PARTITION BY segment_key ORDER BY priority ASC) AS rank
    FROM (FROM sqlrules_ordered QUALIFY row_number() OVER (PARTITION BY item_key ORDER BY priority ASC) = 1)
)
SELECT COLUMNS('^(segment|item)$$'), rank, confidence, lift, rule_id
FROM sqlrules_ranked
WHERE $is_wanted
ORDER BY COLUMNS('^(segment|rank)$$') ASC NULLS LAST;

-- name: checked_rank
-- The macro's `is_wanted`. It checks its own arguments, as no Python comes before it.
CASE
    WHEN rank_by IN ('confidence', 'lift', 'leverage', 'support') THEN rank <= n
    ELSE error('rank_by must be confidence, lift, leverage or support')
END;

-- name: stored_revision
-- The lowest revision among the macros of our name: 0 for a user's own, and NULL if there are none.
-- The first has no parameter that tells it. It is known by its comment or, if a backup lost that, by its text.
--   $name, $comment  the macro's
--   $database        where to look, or NULL for everywhere
SELECT min(coalesce(
    TRY_CAST(regexp_extract(parameters[-1], '^sqlrules_revision_(\d+)$$', 1) AS INTEGER),
    CAST(coalesce(comment = $comment, md5(macro_definition) = '93136cb3ab8820373e8cb03e369cc0bd') AS INTEGER)
))
FROM duckdb_functions()
WHERE function_type = 'table_macro'
    AND lower(function_name) = $name
    AND ($database IS NULL OR (database_name = $database AND schema_name = 'main'));

-- name: create_macro
-- The rules are passed in by name: a table named in the body would be looked up in the caller's search path.
-- The parameters have no types, which files made by DuckDB 1.x cannot store.
--   $temp, $macro  TEMP or nothing, and the macro's full name
--   $revision      the name of an unused parameter, which marks the macro as ours and says how new it is
--   $query         recommend
CREATE OR REPLACE $temp MACRO $macro(rule_table, cart, n := 5, rank_by := 'confidence', $revision := NULL) AS TABLE
$query;

-- name: comment_on_macro
--   $macro, $comment
COMMENT ON MACRO TABLE $macro IS $comment;

-- A result in format 1, as release 0.1.0 stored it, with its synthetic source. Never edit this file.

CREATE TABLE sales AS
FROM (VALUES
    (1, 'bread', 'Bread', 2), (1, 'jam', 'Jam', 3), (2, 'bread', 'Bread', 2), (2, 'jam', 'Jam', 3),
    (3, 'bread', 'Bread', 2), (4, 'tea', 'Tea', 5)
) AS lines(basket, item, name, price);

CREATE TABLE rules(rule_id BIGINT, antecedent VARCHAR[], consequent VARCHAR[], count BIGINT, antecedent_count BIGINT, consequent_count BIGINT, support DOUBLE, confidence DOUBLE, lift DOUBLE);

INSERT INTO rules VALUES
    (8258850246416891011, ['jam'], ['bread'], 2, 2, 3, 0.5, 1.0, 1.3333333333333333),
    (4586375073163939120, ['bread'], ['jam'], 2, 3, 2, 0.5, 0.6666666666666666, 1.3333333333333333);

CREATE TABLE rules_itemsets(items VARCHAR[], size INTEGER, count BIGINT, support DOUBLE);

INSERT INTO rules_itemsets VALUES
    (['bread'], 1, 3, 0.75),
    (['jam'], 1, 2, 0.5),
    (['tea'], 1, 1, 0.25),
    (['bread', 'jam'], 2, 2, 0.5);

CREATE TABLE rules_labels(item VARCHAR, "label" VARCHAR);

INSERT INTO rules_labels VALUES
    ('jam', 'Jam'),
    ('tea', 'Tea'),
    ('bread', 'Bread');

CREATE TABLE rules_run(format INTEGER, "version" VARCHAR, finished_at TIMESTAMP, "source" VARCHAR, "options" JSON, baskets BIGINT, skipped_rows BIGINT, min_count BIGINT, engine VARCHAR, itemsets BIGINT, rules BIGINT, "seconds" DOUBLE);

INSERT INTO rules_run VALUES
    (1, '0.1.0', '2027-01-02 10:45:49.337479', 'sales', '{"basket": ["basket"], "item": "item", "where": null, "shape": null, "columns": [], "bins": null, "ignore_case": false, "delimiter": null, "encoding": null, "sheet": null, "decimal": null, "date_order": null, "max_basket_size": null, "segment": null, "levels": [], "weight": null, "min_support": null, "min_count": 1, "min_confidence": 0.5, "min_lift": null, "max_length": null, "max_antecedent": null, "max_consequent": null, "antecedent": [], "consequent": [], "containing": [], "exclude": [], "across": null, "non_redundant": false, "max_p": null, "adjust": true, "top": null, "rank_by": "lift", "keep": "all", "labels": "name", "engine": "auto", "max_results": 20000000}', 4, 0, 1, 'apriori', 4, 2, 0.055674125000223285);

COMMENT ON COLUMN "rules_itemsets"."items" IS 'The items, ascending.';
COMMENT ON COLUMN "rules_itemsets"."size" IS 'The number of items.';
COMMENT ON COLUMN "rules_itemsets"."count" IS 'Baskets that hold all the items.';
COMMENT ON COLUMN "rules_itemsets"."support" IS 'count / baskets';
COMMENT ON TABLE "rules_itemsets" IS 'Frequent itemsets. [Part of the sqlrules result "rules".]';

COMMENT ON COLUMN "rules"."rule_id" IS 'Derived from the rule''s items alone, so the same in every run.';
COMMENT ON COLUMN "rules"."antecedent" IS 'The items on the left, ascending.';
COMMENT ON COLUMN "rules"."consequent" IS 'The items on the right, ascending.';
COMMENT ON COLUMN "rules"."count" IS 'Baskets that hold all the items.';
COMMENT ON COLUMN "rules"."antecedent_count" IS 'Baskets that hold the antecedent.';
COMMENT ON COLUMN "rules"."consequent_count" IS 'Baskets that hold the consequent.';
COMMENT ON COLUMN "rules"."support" IS 'count / baskets';
COMMENT ON COLUMN "rules"."confidence" IS 'count / antecedent_count';
COMMENT ON COLUMN "rules"."lift" IS 'confidence / the consequent''s support; 1 means independence.';
COMMENT ON TABLE "rules" IS 'Association rules: baskets that hold the antecedent tend to hold the consequent. [Part of the sqlrules result "rules".]';

COMMENT ON COLUMN "rules_labels"."item" IS 'One item. A join to sales repeats each line for every rule that has its item.';
COMMENT ON COLUMN "rules_labels"."label" IS 'The item''s commonest name.';
COMMENT ON TABLE "rules_labels" IS 'Each item''s readable name. [Part of the sqlrules result "rules".]';

COMMENT ON COLUMN "rules_run"."format" IS 'The version of this layout.';
COMMENT ON COLUMN "rules_run"."version" IS 'The release of sqlrules that wrote it.';
COMMENT ON COLUMN "rules_run"."finished_at" IS 'When the run ended, in UTC.';
COMMENT ON COLUMN "rules_run"."source" IS 'What was mined.';
COMMENT ON COLUMN "rules_run"."options" IS 'All options of the run.';
COMMENT ON COLUMN "rules_run"."baskets" IS 'N, the number of baskets.';
COMMENT ON COLUMN "rules_run"."skipped_rows" IS 'Rows without a basket key.';
COMMENT ON COLUMN "rules_run"."min_count" IS 'The least count that was frequent.';
COMMENT ON COLUMN "rules_run"."engine" IS '''apriori'' or ''fpgrowth''';
COMMENT ON COLUMN "rules_run"."itemsets" IS 'How many itemsets are stored.';
COMMENT ON COLUMN "rules_run"."rules" IS 'How many rules are stored; NULL for a result of itemsets.';
COMMENT ON COLUMN "rules_run"."seconds" IS 'How long the run took.';
COMMENT ON TABLE "rules_run" IS 'How this result was made. [Part of the sqlrules result "rules".]';

CREATE  VIEW "rules_items"  AS
-- One row per item of each rule.
SELECT  rule_id, 'antecedent' AS side, unnest(antecedent) AS item FROM "rules"
UNION ALL
SELECT  rule_id, 'consequent' AS side, unnest(consequent) AS item FROM "rules";

COMMENT ON COLUMN "rules_items"."rule_id" IS 'Derived from the rule''s items alone, so the same in every run.';
COMMENT ON COLUMN "rules_items"."side" IS '''antecedent'' or ''consequent''';
COMMENT ON COLUMN "rules_items"."item" IS 'One item. A join to sales repeats each line for every rule that has its item.';
COMMENT ON VIEW "rules_items" IS 'One row per item of each rule, for joins. Rules share lines, so amounts do not add up across rules. [Part of the sqlrules result "rules".]';

CREATE  VIEW "rules_measures"  AS
-- Further measures, from the counts. 0 / 0 gives NULL and never NaN, which would pass every ">" filter.
SELECT
    * EXCLUDE (n, a, c, total, excess),
    excess / (total * total) AS leverage,
    CASE
        WHEN a > n THEN a * (total - c) / (total * (a - n))
        WHEN c < total THEN CAST('infinity' AS DOUBLE)
    END AS conviction,
    excess / nullif(a * (total - c), 0) AS certainty,
    excess / (a * total) AS added_value,
    n / (a + c - n) AS jaccard,
    n / sqrt(a * c) AS cosine,
    (n / a + n / c) / 2 AS kulczynski,
    abs(a - c) / (a + c - n) AS imbalance,
    excess / nullif(greatest(n * (total - a), a * (c - n)), 0) AS zhang,
    CASE
        WHEN a > n AND c > n THEN n * (total - a - c + n) / ((a - n) * (c - n))
        WHEN total - a - c + n > 0 THEN CAST('infinity' AS DOUBLE)
    END AS odds_ratio,
    excess / nullif(sqrt(a * c * (total - a) * (total - c)), 0) AS phi,
    total * excess * excess / nullif(a * c * (total - a) * (total - c), 0) AS chi_squared
FROM (
    SELECT
        rule.*,
        CAST(rule.count AS DOUBLE) AS n,
        CAST(rule.antecedent_count AS DOUBLE) AS a,
        CAST(rule.consequent_count AS DOUBLE) AS c,
        CAST(run.baskets AS DOUBLE) AS total,
        -- In integers, so that independent sides give exactly 0.
        CAST(
            CAST(rule.count AS HUGEINT) * run.baskets - CAST(rule.antecedent_count AS HUGEINT) * rule.consequent_count
            AS DOUBLE
        ) AS excess
    FROM "rules" AS rule
    JOIN "rules_run" AS run ON true
);

COMMENT ON COLUMN "rules_measures"."rule_id" IS 'Derived from the rule''s items alone, so the same in every run.';
COMMENT ON COLUMN "rules_measures"."antecedent" IS 'The items on the left, ascending.';
COMMENT ON COLUMN "rules_measures"."consequent" IS 'The items on the right, ascending.';
COMMENT ON COLUMN "rules_measures"."count" IS 'Baskets that hold all the items.';
COMMENT ON COLUMN "rules_measures"."antecedent_count" IS 'Baskets that hold the antecedent.';
COMMENT ON COLUMN "rules_measures"."consequent_count" IS 'Baskets that hold the consequent.';
COMMENT ON COLUMN "rules_measures"."support" IS 'count / baskets';
COMMENT ON COLUMN "rules_measures"."confidence" IS 'count / antecedent_count';
COMMENT ON COLUMN "rules_measures"."lift" IS 'confidence / the consequent''s support; 1 means independence.';
COMMENT ON COLUMN "rules_measures"."leverage" IS 'support - the support expected under independence';
COMMENT ON COLUMN "rules_measures"."conviction" IS '(1 - the consequent''s support) / (1 - confidence)';
COMMENT ON COLUMN "rules_measures"."certainty" IS 'added_value / (1 - the consequent''s support)';
COMMENT ON COLUMN "rules_measures"."added_value" IS 'confidence - the consequent''s support';
COMMENT ON COLUMN "rules_measures"."jaccard" IS 'count / baskets that hold either side';
COMMENT ON COLUMN "rules_measures"."cosine" IS 'count / sqrt(antecedent_count * consequent_count)';
COMMENT ON COLUMN "rules_measures"."kulczynski" IS 'The mean of the confidences in both directions.';
COMMENT ON COLUMN "rules_measures"."imbalance" IS '|antecedent_count - consequent_count| / baskets that hold either side';
COMMENT ON COLUMN "rules_measures"."zhang" IS 'Zhang''s measure, from -1 (the sides exclude each other) to 1.';
COMMENT ON COLUMN "rules_measures"."odds_ratio" IS 'The odds of the consequent with the antecedent / its odds without.';
COMMENT ON COLUMN "rules_measures"."phi" IS 'The correlation of the two sides.';
COMMENT ON COLUMN "rules_measures"."chi_squared" IS 'baskets * phi^2';
COMMENT ON VIEW "rules_measures" IS 'The rules with further measures: NULL where undefined, infinite where unbounded. [Part of the sqlrules result "rules".]';

-- The rules are passed in by name: a table named in the body would be looked up in the caller's search path.
-- The parameters have no types, which files made by DuckDB 1.x cannot store.
CREATE  MACRO "sqlrules_recommend"(rule_table, cart, n := 5, rank_by := 'confidence') AS TABLE
-- What to offer one cart: each item that it lacks, once, by its best rule. This is also the stored macro.
-- COLUMNS(...) takes in `segment` where the rules have one, so that each segment is ranked apart.
WITH sqlrules_offers AS (
    SELECT *, unnest(consequent) AS item, generate_subscripts(consequent, 1) AS place, true AS any_item
    FROM (
        SELECT
            unnest(cart_items) AS cart_item,
            cart_items,
            list_transform(cart_items, lambda held: encode(CAST(held AS VARCHAR))) AS cart_bytes
        FROM (SELECT cart AS cart_items)
    )
    -- An equality gives a lateral join something to look rules up by.
    JOIN query_table(rule_table) ON antecedent[1] = cart_item
    -- The first test is only there for speed: it rules out nearly all.
    WHERE CASE WHEN list_contains(cart_items, antecedent[-1])
        THEN len(list_filter(antecedent, lambda needed: NOT -- Whether the cart holds an item. Text must agree byte for byte, whatever the caller's collation.
(list_contains(cart_items, needed) AND (typeof(needed) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST(needed AS VARCHAR))))))) = 0 END
),
sqlrules_ordered AS (
    SELECT
        COLUMNS('^(segment|item|confidence|lift|rule_id)$'),
        encode(CAST(row(*COLUMNS('^(segment|item)$')) AS VARCHAR)) AS item_key,
        encode(CAST(row(*COLUMNS('^(segment|any_item)$')) AS VARCHAR)) AS segment_key,
        row_number() OVER (ORDER BY -- The order of offers: by the chosen measure, then the other of confidence and lift, then as `top` breaks ties.
CASE rank_by
    WHEN 'confidence' THEN confidence
    WHEN 'lift' THEN lift
    WHEN 'support' THEN support
    -- Leverage times N squared, in integers, so that equal leverages tie.
    WHEN 'leverage' THEN CAST(
        CAST("count" AS HUGEINT) * CAST("count" / nullif(support, 0) AS BIGINT)
        - CAST(antecedent_count AS HUGEINT) * consequent_count AS DOUBLE
    )
END DESC NULLS LAST,
lift DESC NULLS LAST,
confidence DESC NULLS LAST,
"count" DESC,
len(antecedent) + len(consequent) ASC,
rule_id ASC,
place ASC) AS priority
    FROM sqlrules_offers
    WHERE NOT -- Whether the cart holds an item. Text must agree byte for byte, whatever the caller's collation.
(list_contains(cart_items, item) AND (typeof(item) <> 'VARCHAR' OR list_contains(cart_bytes, encode(CAST(item AS VARCHAR)))))
),
sqlrules_ranked AS (
    SELECT *, row_number() OVER (PARTITION BY segment_key ORDER BY priority ASC) AS rank
    FROM (FROM sqlrules_ordered QUALIFY row_number() OVER (PARTITION BY item_key ORDER BY priority ASC) = 1)
)
SELECT COLUMNS('^(segment|item)$'), rank, confidence, lift, rule_id
FROM sqlrules_ranked
WHERE CASE
    WHEN rank_by IN ('confidence', 'lift', 'leverage', 'support') THEN rank <= n
    ELSE error('rank_by must be confidence, lift, leverage or support')
END
ORDER BY COLUMNS('^(segment|rank)$') ASC NULLS LAST;
COMMENT ON MACRO TABLE "sqlrules_recommend" IS 'What to offer a cart, from a table of rules: sqlrules_recommend(''rules'', [''milk''], 5). [Made by sqlrules.]';

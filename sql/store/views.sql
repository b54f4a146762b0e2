-- The views of a result. Each is stored in the user's file, where a named step could hide one of their tables.

-- name: rule_items
-- One row per item of each rule.
--   $rules     a table of rules
--   $rule_key  rule_id, after segment if there is one
SELECT $rule_key, 'antecedent' AS side, unnest(antecedent) AS item FROM $rules
UNION ALL
SELECT $rule_key, 'consequent' AS side, unnest(consequent) AS item FROM $rules;

-- name: theme_items
--   $themes     a table of themes
--   $theme_key  theme, after segment if there is one
SELECT $theme_key, unnest(items) AS item FROM $themes;

-- name: measures
-- Further measures, from the counts. 0 / 0 gives NULL and never NaN, which would pass every ">" filter.
--   $rules, $run   the tables of one result
--   $same_segment  joins a rule to its row of the run table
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
    FROM $rules AS rule
    JOIN $run AS run ON $same_segment
);

-- name: itemsets_of_rules
-- The itemsets that some rules are made of: each side, and both together.
--   $rules, $itemsets  the tables of one result
--   $segment           the segment column, or NULL
WITH sides AS (
    SELECT $segment AS segment, unnest([antecedent, consequent, antecedent || consequent]) AS items FROM $rules
),
-- As numbers, which no collation can make equal.
wanted AS (
    SELECT list_bit_xor(list_transform(items, lambda item: md5_number(json_array(segment, item)))) AS key FROM sides
)
SELECT *
FROM $itemsets
WHERE list_bit_xor(list_transform(items, lambda item: md5_number(json_array($segment, item)))) IN (FROM wanted);

-- The measures of the view rules_measures. It is stored in the user's file, and so has no named step.

-- name: measures
-- Further measures, from the counts. 0 / 0 gives NULL and never NaN, which would pass every ">" filter.
--   $rules, $run   some rules, and their segments, each with its `baskets`
--   $same_segment  joins a rule to its segment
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

-- name: to_12_digits
-- A number rounded to 12 significant digits.
--   $value  the number
CASE WHEN $value = 0 THEN $value ELSE round($value, 11 - CAST(floor(log10(abs($value))) AS INTEGER)) END;

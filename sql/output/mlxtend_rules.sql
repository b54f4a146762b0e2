-- The columns of mlxtend's association_rules. Where a measure is undefined, mlxtend has a value of its own.
SELECT
    $segment
    antecedent AS antecedents,
    consequent AS consequents,
    CAST(antecedent_count AS DOUBLE) / baskets AS "antecedent support",
    CAST(consequent_count AS DOUBLE) / baskets AS "consequent support",
    support,
    confidence,
    lift,
    CAST(1 AS DOUBLE) AS representativity,
    leverage,
    coalesce(conviction, CAST('infinity' AS DOUBLE)) AS conviction,
    coalesce(zhang, 0) AS zhangs_metric,
    jaccard,
    coalesce(certainty, 0) AS certainty,
    kulczynski
FROM (SELECT *, round(count / support) AS baskets FROM ($measures))

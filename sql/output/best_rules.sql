-- The best rules by lift, one per itemset: the rules of one itemset say much the same.
SELECT
    CAST($segment AS VARCHAR),
    CAST(antecedent AS VARCHAR[]),
    CAST(consequent AS VARCHAR[]),
    count,
    support,
    confidence,
    lift
FROM (
    FROM ($candidates)
    QUALIFY row_number() OVER (
        PARTITION BY $segment, list_sort(list_transform(antecedent || consequent, lambda item: md5_number(CAST(item AS VARCHAR))), 'ASC')
        ORDER BY lift DESC, confidence DESC, rule_id ASC
    ) = 1
)
ORDER BY $turns $best_first
LIMIT $shown

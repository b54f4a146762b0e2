-- The order of offers: by the chosen measure, then the other of confidence and lift, then as `top` breaks ties.
CASE $rank_by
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
place ASC

-- `compare` recounts the rules in two subsets, a and b. A `group_value` here is a struct of the `subset` and of `by`.

-- name: subset_sizes
-- One row counts the baskets of a and of b, and the segments and values of `by` with baskets in both, or in only one.
--   $baskets  the numbered baskets
--   $groups   the numbered groups of baskets
WITH sizes AS (
    SELECT
        segment_no,
        sum(weight) FILTER (known.group_value.subset = 'a') AS in_a,
        sum(weight) FILTER (known.group_value.subset = 'b') AS in_b
    FROM $baskets
    JOIN $groups AS known USING (group_no)
    GROUP BY segment_no, known.group_value.value
)
SELECT
    sum(in_a),
    sum(in_b),
    count(*) FILTER (segment_no >= 0 AND in_a IS NOT NULL AND in_b IS NOT NULL),
    count(*) FILTER (segment_no >= 0 AND (in_a IS NULL OR in_b IS NULL))
FROM sizes;

-- name: paired_groups
-- Each row is a value of `by`, with its group in a and its group in b. Either group may be NULL.
--   $groups  the numbered groups of baskets
SELECT
    known.group_value.value AS group_value,
    min(group_no) AS group_no,
    min(group_no) FILTER (known.group_value.subset = 'a') AS group_a,
    min(group_no) FILTER (known.group_value.subset = 'b') AS group_b
FROM $groups AS known
GROUP BY known.group_value.value;

-- name: paired
-- Each row puts a rule's counts in a and in b side by side, for one value of `by`.
--   $recounted  the rules, recounted and tested against chance in each group
--   $groups     the rows of paired_groups
--   $amount     the expression for a recounted rule's amount, or NULL
WITH recounts AS (
    SELECT *, CAST($amount AS DOUBLE) AS amount FROM $recounted
),
wanted AS (
    SELECT * FROM $groups CROSS JOIN (SELECT DISTINCT rule_no FROM $recounted)
)
SELECT
    row_number() OVER () AS row,
    wanted.*,
    coalesce(a.count, 0) AS count_a,
    coalesce(b.count, 0) AS count_b,
    coalesce(a.antecedent_count, 0) AS antecedent_count_a,
    coalesce(b.antecedent_count, 0) AS antecedent_count_b,
    coalesce(a.consequent_count, 0) AS consequent_count_a,
    coalesce(b.consequent_count, 0) AS consequent_count_b,
    coalesce(a.baskets, 0) AS baskets_a,
    coalesce(b.baskets, 0) AS baskets_b,
    coalesce(a.expected_count, 0) AS expected_count_a,
    coalesce(b.expected_count, 0) AS expected_count_b,
    a.confidence AS confidence_a,
    b.confidence AS confidence_b,
    a.adjusted_lift AS adjusted_lift_a,
    b.adjusted_lift AS adjusted_lift_b,
    a.amount AS amount_a,
    b.amount AS amount_b
FROM wanted
LEFT JOIN recounts AS a ON a.rule_no = wanted.rule_no AND a.group_no = group_a
LEFT JOIN recounts AS b ON b.rule_no = wanted.rule_no AND b.group_no = group_b;

-- name: paired_counts
-- Each row has the counts of a paired rule that the test for a change needs.
--   $paired  the rows of paired
SELECT
    row,
    count_a, antecedent_count_a, consequent_count_a, baskets_a, expected_count_a,
    count_b, antecedent_count_b, consequent_count_b, baskets_b, expected_count_b
FROM $paired;

-- name: p_values
-- Each row is the p-value of a paired rule, copied from Arrow.
--   $p_values  (row, p_value) from the test for a change
SELECT row, p_value FROM $p_values;

-- name: with_q_values
-- Each paired rule gets the q-value of Benjamini and Hochberg: the least p * tests / rank, among the p-values that are
-- no smaller than its own.
--   $paired    the rows of paired
--   $p_values  (row, p_value) from the test for a change
WITH scaled AS (
    SELECT row, p_value, p_value / cume_dist() OVER (ORDER BY p_value ASC) AS bound FROM $p_values
),
adjusted AS (
    SELECT row, min(bound) OVER (ORDER BY p_value DESC) AS q_value FROM scaled
)
SELECT * FROM $paired JOIN adjusted USING (row);

-- name: comparison
-- Each row is a compared rule with the user's items. The clearest change of each group comes first.
--   $tested  the rows of with_q_values
--   $rules   the numbered rules
--   $level   the false discovery rate
SELECT
    segment,
    rule_id,
    antecedent,
    consequent,
    tested.*,
    CASE WHEN q_value > $level THEN 'same' WHEN adjusted_lift_b > adjusted_lift_a THEN 'stronger' ELSE 'weaker' END AS change
FROM $tested AS tested
JOIN $rules USING (rule_no)
ORDER BY segment_no ASC, group_no ASC, q_value ASC, count_a DESC, rule_id ASC;

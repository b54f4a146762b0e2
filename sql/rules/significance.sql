-- Rules against chance. A rule's `row` is its rowid in the table that holds it.

-- name: rule_sides
-- What the model of basket sizes needs.
--   $rules
SELECT rowid AS row, segment_no, antecedent_count, consequent_count, baskets, antecedent, consequent FROM $rules;

-- name: some_rows
--   $rows, $first, $stop
SELECT * FROM $rows WHERE row - (SELECT min(row) FROM $rows) BETWEEN $first AND $stop - 1;

-- name: expectations
--   $rows  what the model gave
SELECT row, expected_count, CAST(population AS BIGINT) AS population FROM $rows;

-- name: no_expectations
SELECT 0::BIGINT AS row, 0::DOUBLE AS expected_count, 0::BIGINT AS population WHERE false;

-- name: with_expected_counts
-- Where the model gave nothing, the baseline is the plain one: independence among all baskets.
--   $rules
--   $by_size  expectations
SELECT
    rule.*,
    coalesce(model.expected_count, antecedent_count::DOUBLE * consequent_count / baskets) AS expected_count,
    coalesce(model.population, baskets) AS population,
    CASE
        -- One division, as for lift, so that equal ratios give the very same number.
        WHEN model.row IS NULL THEN count::DOUBLE * baskets / nullif(antecedent_count::DOUBLE * consequent_count, 0)
        ELSE count::DOUBLE / nullif(model.expected_count, 0)
    END AS adjusted_lift
FROM $rules AS rule
LEFT JOIN $by_size AS model ON model.row = rule.rowid;

-- name: contingency_tables
-- Many rules have the same counts, and so the same p-value.
--   $rules
SELECT DISTINCT count, antecedent_count, consequent_count, population FROM $rules;

-- name: p_values
-- A p-value that could sit on a threshold keeps 12 digits, so that one of exactly 1/20 meets 0.05.
--   $logged  contingency_tables, with log_p
SELECT
    *,
    CASE WHEN log_p > -20 THEN round(exp(log_p), 12 - CAST(ceil(log_p / ln(10)) AS INTEGER)) ELSE exp(log_p) END AS p_value
FROM $logged;

-- name: with_p_values
--   $rules, $p_values
SELECT rule.*, log_p, p_value
FROM $rules AS rule
JOIN $p_values USING (count, antecedent_count, consequent_count, population);

-- name: catalogue_sizes
-- How many items each segment has.
--   $item_counts, $segments
SELECT segment_no, count(*) AS items
FROM $item_counts AS item
JOIN $segments AS segment ON item.segment IS NOT DISTINCT FROM segment.segment
GROUP BY segment_no;

-- name: levels
-- The logarithm of the level that a rule of each size must pass in each segment.
--   $catalogue_sizes, $log_max_p
--   $log_tests  log_tests, or 0
WITH sizes AS (
    SELECT segment_no, size, sum(ln((items - size + 1)::DOUBLE / size::DOUBLE)) OVER smaller AS log_itemsets
    FROM $catalogue_sizes, range(1, 65) AS lengths(size)
    WHERE size <= items
    WINDOW smaller AS (PARTITION BY segment_no ORDER BY size ASC)
)
SELECT segment_no, size, $log_max_p - ($log_tests) AS log_level FROM sizes WHERE size > 1;

-- name: log_tests
-- Rules of `size` items share max_p / 2^(size - 1). The source's items could form C(items, size) * (2^size - 2) of them.
(size - 1) * ln(2) + log_itemsets + ln(2 ^ size - 2);

-- name: loosest_level
--   $levels
SELECT coalesce(max(log_level), 0) FROM $levels;

-- name: could_be_significant
-- Spares most rules the test: ln p is above -(chi squared + ln(2 pi (count + 1)) / 2 + 1), by Stirling's formula.
--   $rules  with_expected_counts
--   $levels
SELECT rule.*
FROM $rules AS rule
JOIN $levels USING (segment_no, size)
WHERE population * (count::DOUBLE * population - antecedent_count::DOUBLE * consequent_count) ^ 2
    / (antecedent_count::DOUBLE * consequent_count)
    / (greatest(population - antecedent_count, 1)::DOUBLE * greatest(population - consequent_count, 1))
    + ln(2 * pi() * (count + 1)) / 2 + 1 >= -log_level;

-- name: significant
--   $tested  with_p_values
--   $levels
--   $passes  the test
SELECT tested.* EXCLUDE (log_p) FROM $tested AS tested JOIN $levels USING (segment_no, size) WHERE $passes;

-- name: contrasts
-- Each rule against each that drops one antecedent item. Among the baskets of what is left, does that item go
-- with the consequent? So those baskets are the population, and the shorter rule's count is the consequent's.
--   $rules, $itemsets
--   $dictionary  of the frequent items
WITH shortened AS (
    SELECT
        *,
        rowid AS rule_row,
        unnest(antecedent) AS dropped,
        xor(antecedent_key, unnest(list_select((SELECT key_by_id FROM $dictionary), antecedent))) AS part_key
    FROM $rules
    WHERE len(antecedent) > 1
)
SELECT
    rule_row,
    rule.segment_no,
    size,
    antecedent,
    consequent,
    list_filter(antecedent, lambda id: id <> dropped) AS shorter,
    rule.count,
    antecedent_count,
    whole.count AS consequent_count,
    part.count AS population,
    baskets
FROM shortened AS rule
JOIN $itemsets AS part ON part.key = rule.part_key
JOIN $itemsets AS whole ON whole.key = xor(part.key, rule.consequent_key);

-- name: contrast_sides
--   $contrasts
SELECT rowid AS row, segment_no, antecedent_count, consequent_count, baskets, antecedent, shorter || consequent, shorter
FROM $contrasts;

-- name: contrast_tables
-- One more item means a larger basket, which alone raises confidence. The stricter of the two tests is taken.
--   $contrasts
--   $by_size    expectations
SELECT contrast.* REPLACE (least(contrast.population, model.population) AS population)
FROM $contrasts AS contrast
LEFT JOIN $by_size AS model ON model.row = contrast.rowid;

-- name: productive
--   $rules
--   $passed  the contrasts that are significant
SELECT rule.*
FROM $rules AS rule
LEFT JOIN (SELECT rule_row, count(*) AS contrasts FROM $passed GROUP BY rule_row) ON rule_row = rule.rowid
WHERE len(antecedent) IN (1, contrasts);

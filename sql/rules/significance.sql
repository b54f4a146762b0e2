-- Rules against chance. A rule's `row` is its rowid in the table that holds it.

-- name: rule_sides
-- Each rule's counts and sides, which the model of basket sizes needs.
--   $rules  a table of rules with their sides as ids
SELECT rowid AS row, segment_no, antecedent_count, consequent_count, baskets, antecedent, consequent FROM $rules;

-- name: some_rows
-- One batch of rows, counted from the lowest `row`.
--   $rows          rule_sides or contrast_sides
--   $first, $stop  where the batch starts, and where the next one does
SELECT * FROM $rows WHERE row - (SELECT min(row) FROM $rows) BETWEEN $first AND $stop - 1;

-- name: expectations
-- Each rule's expected count and population, to be copied from Arrow into a table.
--   $rows  what the model gave
SELECT row, expected_count, CAST(population AS BIGINT) AS population FROM $rows;

-- name: no_expectations
-- No rows, in place of `expectations` where the baseline is the plain one.
SELECT 0::BIGINT AS row, 0::DOUBLE AS expected_count, 0::BIGINT AS population WHERE false;

-- name: with_expected_counts
-- The rules with their expected count, population and adjusted lift. Where the model gave nothing, the baseline is the
-- plain one: independence among all baskets.
--   $rules    a table of rules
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
-- The distinct sets of counts to test. Many rules have the same counts, and so the same p-value.
--   $rules  rules with a population
SELECT DISTINCT count, antecedent_count, consequent_count, population FROM $rules;

-- name: p_values
-- Each contingency table with its p-value. A p-value that could sit on a threshold keeps 12 digits, so that one of
-- exactly 1/20 meets 0.05.
--   $logged  contingency_tables, with log_p
SELECT
    *,
    CASE WHEN log_p > -20 THEN round(exp(log_p), 12 - CAST(ceil(log_p / ln(10)) AS INTEGER)) ELSE exp(log_p) END AS p_value
FROM $logged;

-- name: with_p_values
-- The rules with their p-values.
--   $rules, $p_values  rules with a population, and the rows of `p_values`
SELECT rule.*, log_p, p_value
FROM $rules AS rule
JOIN $p_values USING (count, antecedent_count, consequent_count, population);

-- name: catalogue_sizes
-- How many items each segment has.
--   $item_counts, $segments  the source's items and segments
SELECT segment_no, count(*) AS items
FROM $item_counts AS item
JOIN $segments AS segment ON item.segment IS NOT DISTINCT FROM segment.segment
GROUP BY segment_no;

-- name: levels
-- The logarithm of the level that a rule of each size must pass in each segment.
--   $catalogue_sizes  the rows of that block
--   $log_max_p        ln(max_p)
--   $log_tests        log_tests, or 0
WITH sizes AS (
    SELECT segment_no, size, sum(ln((items - size + 1)::DOUBLE / size::DOUBLE)) OVER smaller AS log_itemsets
    FROM $catalogue_sizes, range(1, 65) AS lengths(size)
    WHERE size <= items
    WINDOW smaller AS (PARTITION BY segment_no ORDER BY size ASC)
)
SELECT segment_no, size, $log_max_p - ($log_tests) AS log_level FROM sizes WHERE size > 1;

-- name: log_tests
-- The logarithm of the number that max_p is divided by. Rules of `size` items share max_p / 2^(size - 1). The source's
-- items could form C(items, size) * (2^size - 2) of them.
(size - 1) * ln(2) + log_itemsets + ln(2 ^ size - 2);

-- name: loosest_level
-- The highest of the levels. A rule whose p-value is surely above it needs no exact test.
--   $levels  the rows of `levels`
SELECT coalesce(max(log_level), 0) FROM $levels;

-- name: could_be_significant
-- The rules that might pass, which spares most rules the test. By Stirling's formula, ln p is above -(chi squared +
-- ln(2 pi (count + 1)) / 2 + 1). `_least_log_p` in chance/significance.py is a tighter bound of this kind; this one
-- drops rules before they are stored and joined.
--   $rules   with_expected_counts
--   $levels  the rows of `levels`
SELECT rule.*
FROM $rules AS rule
JOIN $levels USING (segment_no, size)
WHERE population * (count::DOUBLE * population - antecedent_count::DOUBLE * consequent_count) ^ 2
    / (antecedent_count::DOUBLE * consequent_count)
    / (greatest(population - antecedent_count, 1)::DOUBLE * greatest(population - consequent_count, 1))
    + ln(2 * pi() * (count + 1)) / 2 + 1 >= -log_level;

-- name: significant
-- The rules that pass the test.
--   $tested  with_p_values
--   $levels  the rows of `levels`
--   $passes  a condition on a rule's p-value and its level
SELECT tested.* EXCLUDE (log_p) FROM $tested AS tested JOIN $levels USING (segment_no, size) WHERE $passes;

-- name: contrasts
-- Each rule against each that drops one antecedent item. Among the baskets of what is left, does that item go
-- with the consequent? So those baskets are the population, and the shorter rule's count is the consequent's.
--   $rules, $itemsets  a table of rules with their sides as ids, and the frequent itemsets
--   $dictionary        the frequent items' keys, by id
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
-- Each contrast's counts and three itemsets, which the model of basket sizes needs.
--   $contrasts  the table of `contrasts`
SELECT rowid AS row, segment_no, antecedent_count, consequent_count, baskets, antecedent, shorter || consequent, shorter
FROM $contrasts;

-- name: contrast_tables
-- Each contrast with the population to test it in. One more item means a larger basket, which alone raises confidence.
-- The stricter of the two tests is taken.
--   $contrasts  the table of `contrasts`
--   $by_size    expectations
SELECT contrast.* REPLACE (least(contrast.population, model.population) AS population)
FROM $contrasts AS contrast
LEFT JOIN $by_size AS model ON model.row = contrast.rowid;

-- name: productive
-- The rules that have one item on the left, or all of whose contrasts are significant.
--   $rules   the table that `contrasts` read
--   $passed  the contrasts that are significant
SELECT rule.*
FROM $rules AS rule
LEFT JOIN (SELECT rule_row, count(*) AS contrasts FROM $passed GROUP BY rule_row) ON rule_row = rule.rowid
WHERE len(antecedent) IN (1, contrasts);

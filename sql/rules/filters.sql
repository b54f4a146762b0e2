-- Which confident rules are kept: `across`, `non_redundant` and `min_customers`.

-- name: across_values
-- By item id, the values of the `across` column that the item has, numbered.
--   $values  segment, item, value
--   $items   the frequent items
WITH numbered_values AS (
    SELECT item.id, CAST(dense_rank() OVER (ORDER BY value ASC) AS INTEGER) AS value_no
    FROM $values AS valued
    JOIN $items AS item ON item.item = valued.item AND item.segment IS NOT DISTINCT FROM valued.segment
)
SELECT list(coalesce(value_nos, []) ORDER BY id ASC) AS values_by_id
FROM $items
LEFT JOIN (SELECT id, list(value_no) AS value_nos FROM numbered_values GROUP BY id) USING (id);

-- name: item_values
-- The values that each item has in a column. NULL is no value, and a list's values are its members.
--   $occurrences  the catalogue's
--   $values       the column, unnested if it is a list
--   $value        `value`, compared by its bytes
SELECT segment, item, $value AS value, sum(weight) AS lines
FROM (SELECT segment, item, $values AS value, weight FROM $occurrences)
WHERE value IS NOT NULL
GROUP BY ALL;

-- name: shares_no_value
--   $across_values
NOT list_has_any(
    flatten(list_select((SELECT values_by_id FROM $across_values), antecedent)),
    flatten(list_select((SELECT values_by_id FROM $across_values), consequent))
);

-- name: nearest_generalisations
-- Each rule with each part of its antecedent that lacks one item.
--   $rules       with a number, `row`
--   $dictionary  of the frequent items
SELECT
    row,
    consequent_key,
    confidence,
    xor(antecedent_key, unnest(list_select((SELECT key_by_id FROM $dictionary), antecedent))) AS part_key
FROM $rules
WHERE len(antecedent) > 1;

-- name: further_generalisations
-- Each rule that is not yet dominated, with each part that lacks two items or more. A number's bits say which.
--   $rules, $dictionary  as above
--   $dominated           row
WITH omissions AS (
    SELECT
        row,
        antecedent_key,
        consequent_key,
        confidence,
        list_select((SELECT key_by_id FROM $dictionary), antecedent) AS item_keys,
        unnest(range(3, (1::BIGINT << len(antecedent)) - 1)) AS lacks
    FROM $rules
    ANTI JOIN $dominated USING (row)
    WHERE len(antecedent) > 2
)
SELECT
    row,
    consequent_key,
    confidence,
    xor(antecedent_key, list_bit_xor(list_filter(item_keys, lambda key, place: lacks >> (place - 1) & 1 = 1))) AS part_key
FROM omissions
WHERE bit_count(lacks) > 1;

-- name: dominated
-- The rules for which a part of the antecedent predicts the same consequent at least as confidently.
--   $generalisations, $itemsets
SELECT DISTINCT rule.row
FROM $generalisations AS rule
JOIN $itemsets AS part ON part.key = rule.part_key
JOIN $itemsets AS whole ON whole.key = xor(part.key, rule.consequent_key)
WHERE whole.count::DOUBLE / part.count::DOUBLE >= rule.confidence;

-- name: other_rules
--   $rules, $rows  a table, and the rows to leave out
SELECT * FROM $rules WHERE rowid NOT IN (SELECT row FROM $rows);

-- name: whole_itemsets
--   $rules  a table
SELECT rowid AS row, antecedent || consequent FROM $rules;

-- name: with_customers
--   $rules
--   $counts  row, customers
--   $least   customers
SELECT rule.*, customers FROM $rules AS rule JOIN $counts ON row = rule.rowid WHERE customers >= $least;

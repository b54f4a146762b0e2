-- `non_redundant`: each rule against those with the same consequent and a part of its antecedent.

-- name: with_item_keys
-- The rules whose antecedents have several items, with the keys of those.
--   $rules       with a number, `row`
--   $itemsets
--   $dictionary  of the frequent items
SELECT row, antecedent_key, consequent_key, confidence, list_select((SELECT key_by_id FROM $dictionary), ids) AS item_keys
FROM $rules
JOIN $itemsets ON key = antecedent_key
WHERE len(ids) > 1;

-- name: nearest_generalisations
-- Each rule with each part of its antecedent that lacks one item.
--   $rules  with_item_keys
SELECT row, consequent_key, confidence, xor(antecedent_key, unnest(item_keys)) AS part_key FROM $rules;

-- name: further_generalisations
-- Each rule with each part that lacks two items or more. A number's bits say which.
--   $rules  with_item_keys
WITH omissions AS (
    SELECT *, unnest(range(3, (1::BIGINT << len(item_keys)) - 1)) AS lacks FROM $rules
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
SELECT rule.row
FROM $generalisations AS rule
JOIN $itemsets AS part ON part.key = rule.part_key
JOIN $itemsets AS whole ON whole.key = xor(part.key, rule.consequent_key)
WHERE whole.count::DOUBLE / part.count::DOUBLE >= rule.confidence;

-- name: other_rules
--   $rules, $rows  a table, and the rows to leave out
SELECT * FROM $rules WHERE rowid NOT IN (SELECT row FROM $rows);

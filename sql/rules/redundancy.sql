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
-- Each rule with every part of an antecedent of three items or more. Each item in turn doubles the list of parts.
--   $rules  with_item_keys
WITH with_parts AS (
    SELECT
        *,
        list_reduce(
            list_transform(item_keys, lambda key: [key]),
            lambda parts, item: parts || list_transform(parts, lambda part: xor(part, item[1])),
            [antecedent_key]
        ) AS parts
    FROM $rules
    WHERE len(item_keys) > 2
)
SELECT row, consequent_key, confidence, unnest(parts[2:]) AS part_key FROM with_parts;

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

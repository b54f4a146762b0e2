-- What may stand on a rule's left. That may be a part of the antecedent, or nothing, whose key is the segment_no.

-- name: generators_and_items
-- The antecedents that `non_redundant` allows. If a part of an antecedent has the same count, all its rules are
-- redundant. That part may not be empty, so single items are always allowed.
--   $generators, $itemsets  the generators, and all frequent itemsets
SELECT key, ids FROM $generators
UNION ALL
SELECT key, ids FROM $itemsets WHERE len(ids) = 1;

-- name: antecedents
-- The keys of the itemsets that may stand on the left, and the key of each segment's empty itemset.
--   $itemsets, $segments  the itemsets to choose from, and the segments
--   $allowed              a condition on the ids
SELECT key FROM $itemsets WHERE $allowed
UNION ALL
SELECT segment_no FROM $segments;

-- name: with_allowed_antecedent
-- The rules whose left side is allowed.
--   $rules, $antecedents  some rules, and the rows of `antecedents`
--   $left_key             the key of a rule's left side
SELECT * FROM $rules SEMI JOIN $antecedents AS antecedent ON antecedent.key = $left_key;

-- name: item_values
-- The values that each item has in a column. NULL is no value, and a list's values are its members.
--   $occurrences  the catalogue's table of items with their other columns
--   $values       the column, unnested if it is a list
--   $value        `value`, compared by its bytes
SELECT segment, item, $value AS value, sum(weight) AS lines
FROM (SELECT segment, item, $values AS value, weight FROM $occurrences)
WHERE value IS NOT NULL
GROUP BY ALL;

-- name: across_values
-- By item id, the values of the `across` column that the item has, numbered.
--   $values  item_values
--   $items   the frequent items
WITH numbered_values AS (
    SELECT item.id, CAST(dense_rank() OVER (ORDER BY value ASC) AS INTEGER) AS value_no
    FROM $values AS valued
    JOIN $items AS item ON item.item = valued.item AND item.segment IS NOT DISTINCT FROM valued.segment
)
SELECT list(coalesce(value_nos, []) ORDER BY id ASC) AS values_by_id
FROM $items
LEFT JOIN (SELECT id, list(value_no) AS value_nos FROM numbered_values GROUP BY id) USING (id);

-- name: value_counts
-- How many distinct values the items of each itemset have.
--   $itemsets, $segments  the frequent itemsets, and the segments
--   $across_values        the row of that block
SELECT key, list_unique(flatten(list_select((SELECT values_by_id FROM $across_values), ids))) AS distinct_values
FROM $itemsets
UNION ALL
SELECT segment_no, 0 FROM $segments;

-- name: sharing_no_value
-- The rules whose two sides share no value. Then the sides have as many values together as they have apart.
--   $rules, $value_counts  some rules, and the rows of `value_counts`
--   $left_key              the key of a rule's left side
SELECT rule.*
FROM $rules AS rule
JOIN $value_counts AS left_side ON left_side.key = $left_key
JOIN $value_counts AS right_side ON right_side.key = xor(consequent_key, segment_no)
JOIN $value_counts AS whole ON whole.key = xor($left_key, consequent_key)
WHERE left_side.distinct_values + right_side.distinct_values = whole.distinct_values;

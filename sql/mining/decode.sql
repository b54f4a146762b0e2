-- What a run stores, with the items back in the user's own type.

-- name: itemsets_of_rules
-- Each side of each rule, and both together.
--   $itemsets, $rules
WITH wanted AS (
    SELECT unnest([antecedent_key, xor(consequent_key, segment_no), xor(antecedent_key, consequent_key)]) AS key FROM $rules
)
SELECT * FROM $itemsets SEMI JOIN wanted USING (key);

-- name: decoded_ids
-- Ids ascend as their items do, so the lists come out sorted.
--   $dictionary
list_select((SELECT item_by_id FROM $dictionary), ids);

-- name: decoded_itemsets
--   $found, $segments
--   $items  decoded_ids
SELECT
    segment,
    $items AS items,
    CAST(len(ids) AS INTEGER) AS size,
    count,
    count::DOUBLE / baskets::DOUBLE AS support
FROM (SELECT segment, ids, count, baskets FROM $found JOIN $segments USING (segment_no));

-- name: decoded_rules
--   $found  with their sides in the user's items
--   $segments
SELECT rule.*, segment, count::DOUBLE / rule.baskets::DOUBLE AS support
FROM $found AS rule
JOIN $segments USING (segment_no);

-- name: levels
-- Each item's ancestors, so that a cart of items can meet rules about their categories.
--   $pairs  of nodes that stand on one row
--   $occurrences
SELECT DISTINCT item, other AS ancestor
FROM $pairs
WHERE item <> other AND item IN (SELECT item FROM $occurrences WHERE NOT is_ancestor);

-- name: rows_of_segment
--   $found
(SELECT count(*) FROM $found AS found WHERE found.segment_no = threshold.segment_no);

-- name: searched_segments
--   $thresholds, $engine
--   $itemsets, $rules  how many the segment has
SELECT *, $engine AS engine, CAST($itemsets AS BIGINT) AS itemsets, CAST($rules AS BIGINT) AS rules
FROM $thresholds AS threshold;

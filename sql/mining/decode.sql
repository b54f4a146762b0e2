-- These blocks make the rows that a run stores, with the items back in the user's own type.

-- name: itemsets_of_rules
-- These are the itemsets that are a rule's antecedent, its consequent, or both together.
--   $itemsets  the frequent itemsets
--   $rules     the rules that are kept
WITH wanted AS (
    SELECT unnest([antecedent_key, xor(consequent_key, segment_no), xor(antecedent_key, consequent_key)]) AS key FROM $rules
)
SELECT * FROM $itemsets SEMI JOIN wanted USING (key);

-- name: decoded_ids
-- This expression turns the list `ids` into items. Ids ascend as their items do, so the lists come out sorted.
--   $dictionary  the one row that lists the items by id
list_select((SELECT item_by_id FROM $dictionary), ids);

-- name: decoded_itemsets
-- Each row is an itemset as it is stored, with its size and support.
--   $found     the itemsets, in ids
--   $segments  the numbered segments, with their numbers of baskets
--   $items     the expression decoded_ids
SELECT
    segment,
    $items AS items,
    CAST(len(ids) AS INTEGER) AS size,
    count,
    count::DOUBLE / baskets::DOUBLE AS support
FROM (SELECT segment, ids, count, baskets FROM $found JOIN $segments USING (segment_no));

-- name: decoded_rules
-- Each rule gets its segment and its support.
--   $found     the rules, with their sides in the user's items
--   $segments  the numbered segments, with their numbers of baskets
SELECT rule.*, segment, count::DOUBLE / rule.baskets::DOUBLE AS support
FROM $found AS rule
JOIN $segments USING (segment_no);

-- name: levels
-- Each row is an item and one of its ancestors, so that a cart of items can meet rules about their categories.
--   $pairs        each two items or ancestors that stand on one row
--   $occurrences  the catalogue's occurrences of items and ancestors
SELECT DISTINCT item, other AS ancestor
FROM $pairs
WHERE item <> other AND item IN (SELECT item FROM $occurrences WHERE NOT is_ancestor);

-- name: rows_of_segment
-- This expression counts the rows that belong to the segment of `threshold`.
--   $found  the itemsets or the rules
(SELECT count(*) FROM $found AS found WHERE found.segment_no = threshold.segment_no);

-- name: searched_segments
-- Each row is a segment with its threshold and the numbers found in it, for the run table.
--   $thresholds  the threshold of each segment
--   $engine      the name of the engine that searched
--   $itemsets    the segment's number of itemsets
--   $rules       its number of rules, or NULL
SELECT *, $engine AS engine, CAST($itemsets AS BIGINT) AS itemsets, CAST($rules AS BIGINT) AS rules
FROM $thresholds AS threshold;

-- `recommender`: all that it takes to recommend, with items as ids and antecedents as the nodes of a trie.

-- name: known_items
-- Each item of each segment, numbered from 1, with its place among any best sellers.
--   $catalogue, $best_sellers  the rows of those blocks in assortment.sql
--   $segments                  the numbered segments
--   $is_allowed                whether `only` allows an item
SELECT
    CAST(row_number() OVER (ORDER BY segment_no ASC, known.item ASC) AS INTEGER) AS id, segment_no, known.*, place
FROM (SELECT segment, item, $is_allowed AS is_allowed FROM $catalogue) AS known
JOIN $segments AS mined ON mined.segment IS NOT DISTINCT FROM known.segment
LEFT JOIN $best_sellers AS seller ON seller.item = known.item AND seller.segment IS NOT DISTINCT FROM known.segment;

-- name: edges
-- The trie's edges, sorted by a key that packs the parent and the id into one number.
--   $edges         the edges of the trie of antecedents
--   $root, $shift  the root's number, and the bits by which the kernel shifts a parent
SELECT CAST(coalesce(parent, $root) AS BIGINT) << $shift | id AS key, node FROM $edges ORDER BY key ASC;

-- name: offers
-- A row for each item of each consequent. Rules are numbered in the order that breaks ties.
--   $rules, $rule_ids  the numbered rules, and a row for each of their items
--   $rule_nodes        the trie's node for each rule's antecedent
--   $items             the rows of known_items
--   $measures          each measure that the rules can be ranked by
SELECT antecedent_node AS node, id, priority AS tie_break, rule_id, $measures
FROM $rules
JOIN $rule_ids USING (rule_no)
JOIN $rule_nodes USING (rule_no)
SEMI JOIN (FROM $items WHERE is_allowed) USING (id)
WHERE is_consequent
ORDER BY node ASC;

-- name: items_by_id
-- Each item and its text, in the order of the ids.
--   $items  the rows of known_items
SELECT segment, item, CAST(item AS VARCHAR) AS text FROM $items ORDER BY id ASC;

-- name: segments
-- Each segment and its text, in the order of their numbers.
--   $segments  the numbered segments
SELECT segment, CAST(segment AS VARCHAR) FROM $segments ORDER BY segment_no ASC;

-- name: lineages
-- The ids that an item of a cart stands for in each segment: its own and its ancestors', as far as the segment has them.
--   $levels, $items  the result's table of items and their ancestors, and the rows of known_items
SELECT segment_no, item, list(id)
FROM (
    SELECT segment_no, item, id FROM $items
    UNION ALL
    SELECT segment_no, level.item, id FROM $levels AS level JOIN $items AS known ON known.item = ancestor
)
GROUP BY segment_no, encode(item), item;

-- name: best_sellers_first
-- Each item's id and text, and whether it may fill an empty place, from the best seller down.
--   $items  the rows of known_items
SELECT segment_no, id, CAST(item AS VARCHAR), place IS NOT NULL FROM $items ORDER BY place ASC NULLS LAST;

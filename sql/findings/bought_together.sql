-- `bought_together`: from the pairs that Python has scored to rules and itemsets, as a search would give them.

-- name: same_lineage
-- Each item with each of its ancestors, as ids.
--   $conflicts, $items
SELECT one.id, two.id
FROM $conflicts AS conflict
JOIN $items AS one ON one.rank = conflict.rank
JOIN $items AS two ON two.rank = conflict.other;

-- name: counted_items
--   $items   with counts of lines
--   $counts  id, count: of baskets
SELECT id, segment_no, key, baskets, counted.count FROM $items JOIN $counts AS counted USING (id);

-- name: distinct_pairs
-- Each pair that has a rule in either direction.
--   $pairs  the scored rules
SELECT DISTINCT least(antecedents, consequents) AS id, greatest(antecedents, consequents) AS other, counts FROM $pairs;

-- name: feed_itemsets
--   $pairs, $items  distinct_pairs and counted_items
SELECT segment_no, [id] AS ids, count FROM $items
UNION ALL
SELECT segment_no, [id, other], counts FROM $pairs JOIN $items USING (id);

-- name: feed_rules
-- rule_id is that of `measured` in rules/generate.sql.
--   $pairs, $items  the scored rules, and counted_items
--   $lift           from the counts
SELECT *, count::DOUBLE / antecedent_count::DOUBLE AS confidence, $lift AS lift
FROM (
    SELECT
        one.segment_no,
        xor(one.key, (two.key & 4611686018427387903) << 1 | (two.key >> 62)) AS rule_id,
        [one.id] AS antecedent,
        [two.id] AS consequent,
        counts AS count,
        one.count AS antecedent_count,
        two.count AS consequent_count,
        one.baskets,
        scores AS score
    FROM $pairs
    JOIN $items AS one ON one.id = antecedents
    JOIN $items AS two ON two.id = consequents
);

-- `bought_together`: from the pairs that Python has scored to rules and itemsets, as a search would give them.

-- name: same_lineage
-- Each item with each of its ancestors, as ids.
--   $conflicts, $items  the ranks of items that must not share a rule, and the numbered items
SELECT one.id, two.id
FROM $conflicts AS conflict
JOIN $items AS one ON one.rank = conflict.rank
JOIN $items AS two ON two.rank = conflict.other;

-- name: counted_items
-- The items with their counts of baskets.
--   $items   the numbered items, whose counts are of lines
--   $counts  each id with its count of baskets
SELECT id, segment_no, key, baskets, counted.count FROM $items JOIN $counts AS counted USING (id);

-- name: distinct_pairs
-- Each pair that has a rule in either direction.
--   $pairs  the scored rules
SELECT DISTINCT least(antecedents, consequents) AS id, greatest(antecedents, consequents) AS other, counts FROM $pairs;

-- name: feed_itemsets
-- The itemsets of the feed: each item, and each pair that has a rule.
--   $pairs, $items  the rows of distinct_pairs and of counted_items
SELECT segment_no, xor(key, segment_no) AS key, [id] AS ids, count FROM $items
UNION ALL
SELECT one.segment_no, xor(xor(one.key, two.key), one.segment_no), [one.id, two.id], counts
FROM $pairs AS pair
JOIN $items AS one ON one.id = pair.id
JOIN $items AS two ON two.id = pair.other;

-- name: feed_rules
-- The rules of the feed, with the columns of `counted` in rules/generate.sql and their score.
--   $pairs, $items  the scored rules, and counted_items
SELECT
    one.segment_no,
    xor(one.key, one.segment_no) AS antecedent_key,
    two.key AS consequent_key,
    2::TINYINT AS size,
    1::TINYINT AS consequent_size,
    counts AS count,
    one.count AS antecedent_count,
    two.count AS consequent_count,
    one.baskets,
    scores AS score
FROM $pairs
JOIN $items AS one ON one.id = antecedents
JOIN $items AS two ON two.id = consequents;

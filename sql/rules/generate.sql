-- Confident rules, level by level on the consequent (Agrawal and Srikant, 1994).
-- A candidate splits an itemset. Its consequent is `prefix` and then the item `last_id`; `rest` is the itemset without
-- the prefix. Keys combine by XOR, so the key of any part of an itemset is one XOR away.

-- name: itemsets_with_lift
-- No rule of an itemset has a lift above 1 / support. The margin allows for rounding.
--   $itemsets, $segments, $min_lift
SELECT itemset.*
FROM $itemsets AS itemset
JOIN $segments USING (segment_no)
WHERE baskets::DOUBLE / count::DOUBLE * 1.000001 >= $min_lift;

-- name: allowed_consequents
-- The items that may stand on the right.
--   $items, $allowed  the frequent items, and a condition on them
SELECT id, key FROM $items WHERE $allowed;

-- name: count_single_consequents
--   $itemsets
SELECT coalesce(sum(len(ids)), 0) FROM $itemsets WHERE len(ids) > 1;

-- name: single_consequents
-- The first candidates: each item of each itemset. An itemset of one item will find no antecedent.
--   $itemsets, $allowed_consequents
--   $in_chunk  a condition on itemset_key
WITH itemset_items AS (
    SELECT segment_no, key AS itemset_key, count, ids, unnest(ids) AS id FROM $itemsets WHERE $in_chunk
)
SELECT
    segment_no,
    itemset_key,
    count,
    ids AS rest,
    []::INTEGER[] AS prefix,
    0::BIGINT AS prefix_key,
    item.id AS last_id,
    item.key AS last_key
FROM itemset_items
JOIN $allowed_consequents AS item USING (id);

-- name: confident
-- Prune: confidence is count(itemset) / count(antecedent), and can only fall as the consequent grows.
--   $candidates, $itemsets, $min_confidence
SELECT
    candidate.* EXCLUDE (rest, prefix),
    list_filter(rest, lambda id: id <> last_id) AS antecedent,
    list_append(prefix, last_id) AS consequent,
    left_side.count AS antecedent_count
FROM $candidates AS candidate
JOIN $itemsets AS left_side ON left_side.key = xor(candidate.itemset_key, xor(prefix_key, last_key))
WHERE candidate.count::DOUBLE / left_side.count::DOUBLE >= $min_confidence;

-- name: count_joined_consequents
-- How many of joined_consequents would leave an antecedent.
--   $level  confident rules whose consequents have one size
SELECT coalesce(sum(siblings * (siblings - 1) // 2), 0)
FROM (SELECT count(*) AS siblings FROM $level WHERE len(antecedent) > 1 GROUP BY itemset_key, prefix_key);

-- name: joined_consequents
-- Join: two confident consequents of one itemset that have the same prefix give a candidate of one item more.
--   $level, $in_chunk  as above
SELECT
    a.segment_no,
    itemset_key,
    a.count,
    a.antecedent AS rest,
    a.consequent AS prefix,
    xor(prefix_key, a.last_key) AS prefix_key,
    b.last_id,
    b.last_key
FROM $level AS a
JOIN $level AS b USING (itemset_key, prefix_key)
WHERE a.last_id < b.last_id AND $in_chunk;

-- name: count_extended_consequents
-- An upper bound.
--   $level
SELECT coalesce(sum(len(antecedent) - 1), 0) FROM $level;

-- name: extended_consequents
-- In place of the join where antecedents are constrained: each confident consequent with each later item of its
-- antecedent. This needs no sibling, so consequents that can never leave an allowed antecedent need not be kept.
--   $level, $in_chunk, $allowed_consequents  as above
WITH later_items AS (
    SELECT
        segment_no,
        itemset_key,
        count,
        antecedent AS rest,
        consequent AS prefix,
        xor(prefix_key, last_key) AS prefix_key,
        unnest(list_filter(antecedent, lambda later: later > last_id)) AS id
    FROM $level
    WHERE $in_chunk
)
SELECT segment_no, itemset_key, count, rest, prefix, prefix_key, item.id AS last_id, item.key AS last_key
FROM later_items
JOIN $allowed_consequents AS item USING (id);

-- name: measured
-- Confident rules with their ids and measures.
-- rule_id is the XOR of the antecedent's item keys and the consequent's, the latter rotated left by one of their
-- 63 bits. Users store these ids: the formula must never change.
--   $level, $size         confident rules, and the size of their consequents
--   $itemsets, $segments
--   $lift                 from the counts
WITH right_sides AS (
    SELECT key, count, baskets FROM $itemsets JOIN $segments USING (segment_no) WHERE len(ids) = $size
),
counted AS (
    SELECT
        rule.segment_no,
        xor(rule.itemset_key, xor(rule.prefix_key, rule.last_key)) AS antecedent_key,
        xor(rule.prefix_key, rule.last_key) AS consequent_key,
        rule.antecedent,
        rule.consequent,
        rule.count,
        rule.antecedent_count,
        right_side.count AS consequent_count,
        right_side.baskets
    FROM $level AS rule
    JOIN right_sides AS right_side ON right_side.key = xor(xor(rule.prefix_key, rule.last_key), rule.segment_no)
)
SELECT
    *,
    xor(xor(antecedent_key, segment_no), (consequent_key & 4611686018427387903) << 1 | (consequent_key >> 62)) AS rule_id,
    count::DOUBLE / antecedent_count::DOUBLE AS confidence,
    $lift AS lift
FROM counted;

-- name: exact_lift
-- One division of integers too large for a DOUBLE, rounded once. Scale the two to about the same size,
-- take 56 bits of the quotient in two steps, and add a last bit that says whether anything remains.
(
    SELECT CAST((high << 29) + rest // d * 2 + sign(rest % d) AS BIGINT)::DOUBLE * pow(2, power - 57)
    FROM (
        SELECT
            power,
            n << greatest(-power, 0) AS scaled,
            unscaled << greatest(power, 0) AS d,
            (scaled << 28) // d AS high,
            ((scaled << 28) % d) << 28 AS rest
        FROM (
            SELECT
                count::HUGEINT * baskets AS n,
                antecedent_count::HUGEINT * consequent_count AS unscaled,
                CAST(floor(log2(n::DOUBLE / unscaled::DOUBLE)) AS INTEGER) AS power
        )
    )
);

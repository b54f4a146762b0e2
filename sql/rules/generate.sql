-- Confident rules, level by level on the consequent (Agrawal and Srikant, 1994).
-- A candidate splits an itemset. Its consequent is a prefix and then the item `last_id`. Keys combine by XOR, so the
-- key of any part of an itemset is one XOR away, and no list of items is needed until the rules are written.

-- name: itemsets_with_lift
-- The itemsets whose rules could reach min_lift. No rule of an itemset has a lift above 1 / support. The margin allows
-- for rounding.
--   $itemsets, $segments  the frequent itemsets, and the segments with their N
--   $min_lift             the least lift
SELECT itemset.*
FROM $itemsets AS itemset
JOIN $segments USING (segment_no)
WHERE baskets::DOUBLE / count::DOUBLE * 1.000001 >= $min_lift;

-- name: allowed_consequents
-- The items that may stand on the right.
--   $items, $allowed  the frequent items, and a condition on them
SELECT id, key FROM $items WHERE $allowed;

-- name: count_single_consequents
-- How many candidates with one item on the right there can be.
--   $itemsets  the itemsets to make rules of
SELECT coalesce(sum(len(ids)), 0) FROM $itemsets WHERE len(ids) > 1;

-- name: single_consequents
-- The first candidates: each item of each itemset. An itemset of one item will find no antecedent.
--   $itemsets             the itemsets to make rules of
--   $allowed_consequents  the rows of that block
--   $in_chunk             a condition on itemset_key
--   $head_key             head_key below, or NULL
WITH itemset_items AS (
    SELECT segment_no, key AS itemset_key, count, CAST(len(ids) AS TINYINT) AS size, unnest(ids) AS id, $head_key AS head_key
    FROM $itemsets
    WHERE $in_chunk
)
SELECT
    segment_no,
    itemset_key,
    count,
    size,
    0::BIGINT AS prefix_key,
    item.key AS consequent_key,
    1::TINYINT AS consequent_size,
    item.id AS last_id,
    head_key
FROM itemset_items
JOIN $allowed_consequents AS item USING (id);

-- name: head_key
-- The key of the itemset's items up to this one. Consequents grow by later items only, so those of these items that are
-- not in the consequent stay on the left.
--   $dictionary  the frequent items' keys, by id
xor(segment_no, list_bit_xor(list_select((SELECT key_by_id FROM $dictionary), ids[:generate_subscripts(ids, 1)])));

-- name: confident
-- Prune: confidence is count(itemset) / count(antecedent), and can only fall as the consequent grows.
--   $candidates      single_consequents or joined_consequents
--   $itemsets        the frequent itemsets
--   $min_confidence  the least confidence
SELECT candidate.*, left_side.count AS antecedent_count
FROM $candidates AS candidate
JOIN $itemsets AS left_side ON left_side.key = xor(itemset_key, consequent_key)
WHERE candidate.count::DOUBLE / left_side.count::DOUBLE >= $min_confidence;

-- name: count_joined_consequents
-- How many of joined_consequents would leave an antecedent.
--   $level  confident rules whose consequents have one size
SELECT coalesce(sum(siblings * (siblings - 1) // 2), 0)
FROM (SELECT count(*) AS siblings FROM $level WHERE size - consequent_size > 1 GROUP BY itemset_key, prefix_key);

-- name: joined_consequents
-- Join: two confident consequents of one itemset that have the same prefix give a candidate of one item more.
--   $level     confident rules whose consequents have one size
--   $growing   those of them that may grow
--   $in_chunk  a condition on itemset_key
SELECT
    a.segment_no,
    itemset_key,
    a.count,
    a.size,
    a.consequent_key AS prefix_key,
    xor(a.consequent_key, xor(b.consequent_key, prefix_key)) AS consequent_key,
    a.consequent_size + 1::TINYINT AS consequent_size,
    b.last_id,
    b.head_key
FROM $growing AS a
JOIN $level AS b USING (itemset_key, prefix_key)
WHERE a.last_id < b.last_id AND $in_chunk;

-- name: counted
-- Confident rules with all their counts. Only an antecedent's key holds the segment_no, as an itemset's does.
--   $level, $size         confident rules, and the size of their consequents
--   $itemsets, $segments  the frequent itemsets, and the segments with their N
WITH right_sides AS (
    SELECT key, count, baskets FROM $itemsets JOIN $segments USING (segment_no) WHERE len(ids) = $size
)
SELECT
    rule.segment_no,
    xor(rule.itemset_key, rule.consequent_key) AS antecedent_key,
    rule.consequent_key,
    rule.size,
    rule.consequent_size,
    rule.count,
    rule.antecedent_count,
    right_side.count AS consequent_count,
    right_side.baskets
FROM $level AS rule
JOIN right_sides AS right_side ON right_side.key = xor(rule.consequent_key, rule.segment_no);

-- name: measured
-- The rules with their id, confidence and lift. rule_id is the XOR of the antecedent's item keys and the consequent's,
-- the latter rotated left by one of their 63 bits. Users store these ids: the formula must never change.
--   $counted  the rows of `counted`
--   $lift     the expression for lift
SELECT
    *,
    xor(xor(antecedent_key, segment_no), (consequent_key & 4611686018427387903) << 1 | (consequent_key >> 62)) AS rule_id,
    count::DOUBLE / antecedent_count::DOUBLE AS confidence,
    $lift AS lift
FROM $counted;

-- name: with_sides
-- Rules with their antecedents and consequents as lists.
--   $rules, $itemsets  the measured rules, and the frequent itemsets
--   $items             an itemset's `ids`, or those translated to the user's items
WITH left_sides AS (
    SELECT key, $items AS items FROM $itemsets WHERE len(ids) <= (SELECT max(size - consequent_size) FROM $rules)
),
right_sides AS (
    SELECT key, $items AS items FROM $itemsets WHERE len(ids) <= (SELECT max(consequent_size) FROM $rules)
)
SELECT rule.*, left_side.items AS antecedent, right_side.items AS consequent
FROM $rules AS rule
JOIN left_sides AS left_side ON left_side.key = rule.antecedent_key
JOIN right_sides AS right_side ON right_side.key = xor(rule.consequent_key, rule.segment_no);

-- name: exact_lift
-- Lift as one division of integers too large for a DOUBLE, rounded once. Scale the two to about the same size, take 56
-- bits of the quotient in two steps, and add a last bit that says whether anything remains.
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

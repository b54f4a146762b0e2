-- Bounds on rules that have not been made. With the count fixed, a rarer side can only make a rule better.

-- name: optimistic_rules
-- For each itemset that has a confident rule, counts that none of its rules can better. An item that is not a confident
-- consequent alone is in no confident consequent, so no consequent is rarer than all the other items together.
--   $first_level          the confident rules with one item on the right
--   $itemsets, $segments  the frequent itemsets, and the segments with their N
--   $lift                 the expression for lift
WITH per_itemset AS (
    SELECT
        itemset_key,
        any_value(segment_no) AS segment_no,
        any_value(count) AS count,
        any_value(size) AS size,
        count(*) AS movable_items,
        bit_xor(consequent_key) AS movable_key,
        min(antecedent_count) AS antecedent_count
    FROM $first_level
    GROUP BY itemset_key
),
counted AS (
    SELECT itemset.*, baskets, if(movable_items = size, antecedent_count, movable.count) AS consequent_count
    FROM per_itemset AS itemset
    JOIN $segments USING (segment_no)
    JOIN $itemsets AS movable ON movable.key = xor(movable_key, itemset.segment_no)
)
SELECT *, count::DOUBLE / antecedent_count::DOUBLE AS confidence, $lift AS lift FROM counted;

-- name: most_promising_first
-- Each itemset with `rules_before`: how many rules the more promising itemsets of its segment can have at most.
--   $optimistic  optimistic_rules, with their merit
SELECT itemset_key, segment_no, merit, count, size, sum(2 ^ movable_items) OVER before - 2 ^ movable_items AS rules_before
FROM $optimistic
WINDOW before AS (PARTITION BY segment_no ORDER BY merit DESC NULLS FIRST, count DESC, size ASC, itemset_key ASC ROWS UNBOUNDED PRECEDING);

-- name: itemsets_of
-- The itemsets that some optimistic rules stand for.
--   $optimistic, $itemsets  some of optimistic_rules, and the frequent itemsets
SELECT * FROM $itemsets SEMI JOIN $optimistic ON itemset_key = key;

-- name: could_win
-- Whether `rule` ranks no lower than `cutoff`. Where either has no merit, it might.
coalesce(rule.merit > cutoff.merit OR rule.merit = cutoff.merit AND (rule.count, -rule.size) >= (cutoff.count, -cutoff.size), true);

-- name: still_promising
-- The itemsets whose rules are not made yet, and could still be among the best.
--   $optimistic, $cutoffs  most_promising_first, and `cutoffs` of top.sql
--   $could_win             the condition above
--   $done                  the itemsets with a lower rules_before have had their rules made
SELECT rule.* FROM $optimistic AS rule LEFT JOIN $cutoffs AS cutoff USING (segment_no) WHERE rules_before >= $done AND $could_win;

-- name: perfect_rules
-- For each item as the only consequent, and each of some counts, the best possible rule: one with a confidence of 1.
-- Each comes twice: with two items, and with so many that it would lose a tie.
--   $items, $cutoffs  consequents_with_counts, and `cutoffs` of top.sql
--   $lift             the expression for lift
WITH tried AS (
    SELECT
        rank,
        segment_no,
        baskets,
        item.count AS consequent_count,
        cutoff.size AS last_size,
        unnest(list_append(list_transform(range(1, 129), lambda step: item.count * step // 128), cutoff.count - 1)) AS count
    FROM $items AS item
    JOIN $cutoffs AS cutoff USING (segment_no)
),
counted AS (
    SELECT *, count AS antecedent_count, unnest([2, last_size + 1]) AS size FROM tried WHERE count BETWEEN 1 AND consequent_count
)
SELECT *, 1::DOUBLE AS confidence, $lift AS lift FROM counted;

-- name: consequents_with_counts
-- The items that may be a consequent, each with its exact count. Repeated lines made the first count an upper bound.
--   $items, $itemsets    the frequent items, and the itemsets of one item
--   $allowed, $min_lift  a condition on the items, and the least lift
SELECT rank, item.segment_no, baskets, single.count, min_weight AS min_count, NULL::INTEGER AS max_length
FROM (FROM $items WHERE $allowed) AS item
JOIN $itemsets AS single ON single.key = xor(item.key, item.segment_no)
WHERE baskets::DOUBLE / single.count::DOUBLE * 1.000001 >= $min_lift;

-- name: promising_consequents
-- The consequents, with min_count raised above each count at which even a perfect rule would lose, and with a
-- max_length where such a rule could only tie.
--   $consequents, $cutoffs  consequents_with_counts, and `cutoffs` of top.sql
--   $could_win              the condition above
--   $perfect                perfect_rules, with their merit
WITH losing AS (
    SELECT
        rank,
        max(rule.count) FILTER (rule.size = 2) AS count,
        min(rule.size - 1) FILTER (rule.count = consequent_count) AS max_length
    FROM $perfect AS rule
    JOIN $cutoffs AS cutoff USING (segment_no)
    WHERE NOT $could_win
    GROUP BY rank
)
SELECT consequent.* REPLACE (greatest(min_count, losing.count + 1) AS min_count, losing.max_length AS max_length)
FROM $consequents AS consequent
LEFT JOIN losing USING (rank)
WHERE losing.count IS DISTINCT FROM consequent.count;

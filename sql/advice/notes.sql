-- These blocks look up the figures for the notes on a finished run.

-- name: distinct_sizes
-- Each row is a basket with its size as max_basket_size counts it: distinct items, without their ancestors. Hashes are
-- counted because they are faster than text.
--   $lines    the lines of the baskets
--   $is_item  a condition that is false for an ancestor
SELECT segment, basket, weight, count(DISTINCT CASE WHEN item IS NOT NULL THEN hash(item) END) AS size
FROM $lines
WHERE $is_item
GROUP BY ALL;

-- name: size_histogram
-- Each row counts the baskets of one size. The largest come first.
--   $sizes  the rows of distinct_sizes
SELECT size, sum(weight) FROM $sizes GROUP BY size ORDER BY size DESC;

-- name: giant_lines
-- These are the distinct lines of the giant baskets.
--   $lines  the lines of the baskets
--   $sizes  the rows of distinct_sizes
--   $least  the least size of a giant basket
WITH giant AS (
    SELECT segment, basket FROM $sizes WHERE size >= $least
)
SELECT DISTINCT line.segment, line.basket, line.weight, line.item
FROM $lines AS line
SEMI JOIN giant ON line.basket = giant.basket AND line.segment IS NOT DISTINCT FROM giant.segment
WHERE line.item IS NOT NULL;

-- name: sampled_itemsets
-- These are the itemsets of a sample of what was found, the same in every run.
--   $found     the rules or itemsets that were found
--   $key       the key of such a row's itemset
--   $longer    the condition that the row has several items
--   $itemsets  the frequent itemsets
WITH chosen AS (
    SELECT $key AS key FROM $found WHERE $longer ORDER BY hash($key) ASC LIMIT 200
)
SELECT ids, count FROM chosen JOIN $itemsets USING (key);

-- name: resting_on_giants
-- One row has the share of the sample that would not be frequent without the giant baskets.
--   $sample       the rows of sampled_itemsets
--   $giant_lines  the rows of giant_lines
--   $items        the numbered frequent items
--   $thresholds   the threshold of each segment
--   $min_count    the count that min_count would ask of the other baskets
--   $for_support  the count that min_support would ask of them
WITH sample AS MATERIALIZED (
    SELECT row_number() OVER () AS number, ids, count FROM $sample
),
in_giants AS (
    SELECT number, part.count, item.segment_no, giant.basket, giant.weight
    FROM (SELECT number, count, len(ids) AS size, unnest(ids) AS id FROM sample) AS part
    JOIN $items AS item USING (id)
    JOIN $giant_lines AS giant ON giant.item = item.item AND giant.segment IS NOT DISTINCT FROM item.segment
    GROUP BY ALL
    HAVING count(*) = any_value(size)
),
remaining AS (
    SELECT number, segment_no, any_value(count) - sum(weight) AS count FROM in_giants GROUP BY ALL
),
without_giants AS (
    SELECT segment_no, min_count, any_value(baskets) - sum(weight) AS other_baskets
    FROM (SELECT DISTINCT segment, basket, weight FROM $giant_lines) AS giant
    JOIN $thresholds AS threshold ON giant.segment IS NOT DISTINCT FROM threshold.segment
    GROUP BY segment_no, min_count
)
SELECT count(*)::DOUBLE / (SELECT greatest(count(*), 1) FROM sample)::DOUBLE
FROM remaining
JOIN without_giants USING (segment_no)
WHERE count < greatest($min_count, $for_support);

-- name: all_alike
-- One row says whether the giant baskets all hold the same items.
--   $giant_lines  the rows of giant_lines
SELECT min(baskets) = (SELECT count(*) FROM (SELECT DISTINCT segment, basket FROM $giant_lines))
FROM (SELECT count(*) AS baskets FROM $giant_lines GROUP BY item);

-- name: letter_case
-- Each row lists items that differ only in letter case.
--   $item_counts  (segment, item, count) in all baskets
SELECT list(item ORDER BY item ASC) AS spellings
FROM (SELECT DISTINCT item FROM $item_counts)
WHERE lower(item) IN (SELECT lower(item) FROM $item_counts GROUP BY ALL HAVING min(item) <> max(item))
GROUP BY lower(item)
ORDER BY min(item) ASC;

-- name: small_segments
-- These are the segments in which no item reaches min_count.
--   $segments  the numbered segments
--   $items     the numbered frequent items
SELECT CAST(segment AS VARCHAR) FROM $segments ANTI JOIN $items USING (segment_no) ORDER BY segment_no ASC;

-- name: best_confidence
-- One row has the highest confidence of any rule. Only single consequents are tried, as longer ones never do better.
--   $itemsets  the frequent itemsets
--   $items     the numbered frequent items
SELECT max(itemset.count::DOUBLE / antecedent.count::DOUBLE)
FROM (SELECT key, count, unnest(ids) AS id FROM $itemsets) AS itemset
JOIN $items AS item USING (id)
JOIN $itemsets AS antecedent ON antecedent.key = xor(itemset.key, item.key);

-- The figures from which a refusal works out settings that are sure to fit.

-- name: item_histogram
-- How many items of each segment have each count.
--   $items
SELECT segment_no, count, count(*) FROM $items GROUP BY ALL;

-- name: overflowing_segment
--   $items
--   $rank  of an item in the part of the search that passed the limit
SELECT CAST(segment AS VARCHAR) FROM $items WHERE rank = $rank;

-- name: raised_thresholds
--   $thresholds, $min_count
SELECT * REPLACE (greatest(min_count, $min_count) AS min_count) FROM $thresholds;

-- name: itemset_histogram
-- How many itemsets that can make a rule have each size and count.
--   $itemsets
SELECT len(ids), count, count(*) FROM $itemsets WHERE len(ids) > 1 GROUP BY ALL;

-- name: fullest_segment
-- The segment whose itemsets could make the most rules.
--   $itemsets, $segments
SELECT CAST(any_value(segment) AS VARCHAR)
FROM $itemsets JOIN $segments USING (segment_no)
GROUP BY segment_no
ORDER BY sum(2 ^ len(ids)) DESC
LIMIT 1;

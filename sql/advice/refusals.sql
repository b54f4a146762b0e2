-- These blocks give the figures from which a refusal works out settings that are sure to fit.

-- name: item_histogram
-- Each row says how many items of one segment have one count.
--   $items  the numbered frequent items
SELECT segment_no, count, count(*) FROM $items GROUP BY ALL;

-- name: overflowing_segment
-- One row names the segment in which the search passed the limit.
--   $items  the numbered frequent items
--   $rank   the rank of an item in the part of the search that passed it
SELECT CAST(segment AS VARCHAR) FROM $items WHERE rank = $rank;

-- name: raised_thresholds
-- Each segment's threshold is raised to a trial count, unless it is higher already.
--   $thresholds  the threshold of each segment
--   $min_count   the count to try
SELECT * REPLACE (greatest(min_count, $min_count) AS min_count) FROM $thresholds;

-- name: itemset_histogram
-- Each row says how many itemsets of two or more items have one size and count.
--   $itemsets  the frequent itemsets
SELECT len(ids), count, count(*) FROM $itemsets WHERE len(ids) > 1 GROUP BY ALL;

-- name: fullest_segment
-- One row names the segment whose itemsets could make the most rules.
--   $itemsets  the frequent itemsets
--   $segments  the numbered segments
SELECT CAST(any_value(segment) AS VARCHAR)
FROM $itemsets JOIN $segments USING (segment_no)
GROUP BY segment_no
ORDER BY sum(2 ^ len(ids)) DESC
LIMIT 1;

-- Whether some baskets are those that a result was mined from.

-- name: total_baskets
-- The number of baskets, each counted by its weight.
--   $lines  the lines of the baskets
SELECT sum(weight) FROM (SELECT DISTINCT segment, basket, weight FROM $lines);

-- name: same_counts
-- Whether the commonest items and pairs have the counts that are stored for them. NULL if none are stored.
--   $itemsets, $lines      the result's table of itemsets, and the lines to count them on
--   $segment               an itemset's segment
--   $own_text, $line_text  an itemset's item and a line's item, as text
WITH witnesses AS (
    SELECT row_number() OVER () AS itemset_no, *
    FROM (FROM $itemsets WHERE size <= 2 ORDER BY count DESC, size DESC LIMIT 100)
),
members AS (
    SELECT itemset_no, size, CAST($segment AS VARCHAR) AS segment, encode($own_text) AS text
    FROM (SELECT *, unnest(items) AS item FROM witnesses)
),
holders AS (
    SELECT itemset_no, any_value(weight) AS weight
    FROM $lines AS line
    JOIN members ON text = encode($line_text) AND members.segment IS NOT DISTINCT FROM CAST(line.segment AS VARCHAR)
    GROUP BY itemset_no, size, basket
    HAVING count(DISTINCT text) = size
)
SELECT bool_and(count IS NOT DISTINCT FROM recounted)
FROM witnesses
LEFT JOIN (SELECT itemset_no, sum(weight) AS recounted FROM holders GROUP BY itemset_no) USING (itemset_no);

-- name: overlap
-- The number of baskets to test, and how many of them were mined: under the same key, and with the same lines.
--   $tested, $mined  the lines of the baskets to test, and of the mined ones
WITH own AS (
    SELECT segment, basket, sum(hash(item)) AS contents FROM $tested GROUP BY segment, basket
),
known AS (
    SELECT segment, basket, sum(hash(item)) AS contents FROM $mined SEMI JOIN own USING (basket) GROUP BY segment, basket
)
SELECT count(*), count(known.basket)
FROM own
LEFT JOIN known
    ON known.basket = own.basket AND known.contents = own.contents AND known.segment IS NOT DISTINCT FROM own.segment;

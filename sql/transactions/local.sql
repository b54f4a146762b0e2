-- These blocks count baskets whose lines are in DuckDB, and turn them into integers.

-- name: basket_lengths
-- Each row is a basket, with its number of lines.
--   $lines    the lines of the baskets
--   $segment  the segment column, or NULL
--   $weight   the weight column, or 1
SELECT $segment AS segment, basket, $weight AS weight, count(item) AS lines
FROM $lines
GROUP BY ALL;

-- name: basket_codes
-- Each basket gets a hash as its integer code. The code is used only if no two baskets share one.
--   $baskets  the rows of basket_lengths
--   $code     the expression for a basket's integer code
SELECT segment, $code AS code, weight, lines FROM $baskets AS line;

-- name: basket_number
-- This code for a basket is slower than a hash, but never the same for two baskets.
dense_rank() OVER (ORDER BY line.segment ASC, line.basket ASC);

-- name: sizes
-- Each row counts the baskets of one segment that have one number of lines.
--   $baskets  the rows of basket_lengths or basket_codes
SELECT segment, lines, count(*) AS baskets, sum(weight) AS weight FROM $baskets GROUP BY ALL;

-- name: skipped_rows
-- Each row counts a segment's source rows that have no basket key.
--   $rows  the rows that were read from the source
SELECT segment, count(*) AS rows FROM $rows WHERE basket IS NULL GROUP BY segment;

-- name: baskets_with
-- These are the baskets that hold a listed item.
--   $lines    the lines of the baskets
--   $listed   the items of one list
--   $segment  the segment column, or NULL
SELECT DISTINCT $segment AS segment, basket FROM $lines SEMI JOIN $listed USING (item);

-- name: qualifying_baskets
-- These are the baskets that hold an item of every required list.
--   $each_list  a row for each list and basket with one of its items
--   $lists      the number of lists
SELECT segment, basket FROM $each_list GROUP BY segment, basket HAVING count(*) = $lists;

-- name: qualifying_lines
-- These are the lines of the qualifying baskets.
--   $lines         the lines of the baskets
--   $qualifying    the rows of qualifying_baskets
--   $same_segment  the condition that `line` and `other` are in one segment
SELECT line.* FROM $lines AS line SEMI JOIN $qualifying AS other ON line.basket = other.basket AND $same_segment;

-- name: weighed_lines
-- Each line gets its basket's search weight.
--   $lines         the lines of the baskets
--   $qualifying    the rows of qualifying_baskets
--   $same_segment  the condition that `line` and `other` are in one segment
--   $weight        the expression for that weight
SELECT line.segment, line.basket, line.item, $weight AS weight
FROM $lines AS line
LEFT JOIN $qualifying AS other ON line.basket = other.basket AND $same_segment;

-- name: encoded_lines
-- Each row is a line of an item that may be frequent, with the basket's code and the item's rank.
--   $lines         the lines of the baskets
--   $items         the numbered frequent items
--   $same_segment  the condition that `line` and `other` are in one segment
--   $code          the expression for a basket's integer code
SELECT $code AS basket, other.rank, line.weight
FROM $lines AS line
JOIN $items AS other ON line.item = other.item AND $same_segment;

-- name: lines_as_ids
-- Each row is a line of any item, with the basket's code and the item's id.
--   $lines         the lines of the baskets
--   $items         all items, numbered
--   $same_segment  the condition that `line` and `other` are in one segment
--   $code          the expression for a basket's integer code
--   $customer      the customer column, or NULL
SELECT $code AS basket, other.id, line.weight, $customer AS customer
FROM $lines AS line
JOIN $items AS other ON line.item = other.item AND $same_segment;

-- name: baskets
-- Each row is a basket, as the ascending list of its items' ranks. Sorting puts repeats side by side, to be dropped.
--   $lines  the rows of encoded_lines
WITH with_repeats AS (
    SELECT basket, list_sort(list(rank), 'ASC') AS sorted, CAST(any_value(weight) AS BIGINT) AS weight
    FROM $lines
    GROUP BY basket
)
SELECT basket, list_filter(sorted, lambda rank, place: place = 1 OR rank <> sorted[place - 1]) AS ranks, weight
FROM with_repeats;

-- name: commonest_item
-- One row says how many baskets hold the item with the most lines, and how many baskets its segment has.
--   $lines        the lines of the baskets
--   $item_counts  (segment, item, count) in all baskets
--   $segments     the numbered segments, with their numbers of baskets
WITH commonest AS (
    SELECT segment, item FROM $item_counts ORDER BY count DESC, item ASC LIMIT 1
),
its_baskets AS (
    SELECT DISTINCT line.segment, basket, weight
    FROM $lines AS line
    JOIN commonest ON line.item = commonest.item AND line.segment IS NOT DISTINCT FROM commonest.segment
)
SELECT sum(weight), any_value(baskets)
FROM its_baskets
JOIN $segments AS segment ON its_baskets.segment IS NOT DISTINCT FROM segment.segment;

-- name: common_pair
-- This finds a common pair cheaply: the commonest item that is ever bought with another, and its best partner. At most
-- one row gives the pair's count, the partner's count, and the number of baskets in their segment.
--   $lines        the lines of the baskets
--   $item_counts  (segment, item, count) in all baskets
--   $segments     the numbered segments, with their numbers of baskets
WITH line AS (
    SELECT segment, basket, item, weight FROM $lines WHERE item IS NOT NULL
),
mixed_baskets AS (
    SELECT segment, basket FROM line GROUP BY ALL HAVING min(item) <> max(item)
),
shared AS (
    SELECT DISTINCT line.*
    FROM line
    SEMI JOIN mixed_baskets AS mixed ON line.basket = mixed.basket AND line.segment IS NOT DISTINCT FROM mixed.segment
),
commonest AS (
    SELECT segment, item FROM shared GROUP BY ALL ORDER BY sum(weight) DESC, item ASC LIMIT 1
),
partner AS (
    SELECT other.segment, other.item, sum(other.weight) AS count
    FROM commonest
    JOIN shared AS one ON one.item = commonest.item AND one.segment IS NOT DISTINCT FROM commonest.segment
    JOIN shared AS other ON other.basket = one.basket AND other.segment IS NOT DISTINCT FROM one.segment
    WHERE other.item <> one.item
    GROUP BY ALL
    ORDER BY count DESC, other.item ASC
    LIMIT 1
)
SELECT partner.count, least(counted.count, baskets), baskets
FROM partner
JOIN $item_counts AS counted ON counted.item = partner.item AND counted.segment IS NOT DISTINCT FROM partner.segment
JOIN $segments AS segment ON segment.segment IS NOT DISTINCT FROM partner.segment;

-- Baskets whose lines are in DuckDB: counting them, and turning them into integers.

-- name: basket_lengths
-- One row per basket, with its number of lines.
--   $lines
--   $segment, $weight  the columns, or constants
SELECT $segment AS segment, basket, $weight AS weight, count(item) AS lines
FROM $lines
GROUP BY ALL;

-- name: basket_codes
-- An integer for each basket. It is used only if no two baskets share one.
--   $baskets, $code
SELECT segment, $code AS code, weight, lines FROM $baskets AS line;

-- name: basket_number
-- Slower than a hash, but never the same for two baskets.
dense_rank() OVER (ORDER BY line.segment ASC, line.basket ASC);

-- name: sizes
-- How many baskets of each segment have each number of lines.
--   $baskets
SELECT segment, lines, count(*) AS baskets, sum(weight) AS weight FROM $baskets GROUP BY ALL;

-- name: skipped_rows
-- How many rows of each segment have no basket key.
--   $rows
SELECT segment, count(*) AS rows FROM $rows WHERE basket IS NULL GROUP BY segment;

-- name: baskets_with
-- The baskets that hold a listed item.
--   $lines, $listed, $segment
SELECT DISTINCT $segment AS segment, basket FROM $lines SEMI JOIN $listed USING (item);

-- name: qualifying_baskets
-- The baskets that hold an item of every required list.
--   $each_list  a row for each list and basket with one of its items
--   $lists      how many there are
SELECT segment, basket FROM $each_list GROUP BY segment, basket HAVING count(*) = $lists;

-- name: qualifying_lines
--   $lines, $qualifying, $same_segment
SELECT line.* FROM $lines AS line SEMI JOIN $qualifying AS other ON line.basket = other.basket AND $same_segment;

-- name: weighed_lines
-- Each line with its basket's search weight.
--   $lines, $qualifying, $same_segment, $weight
SELECT line.segment, line.basket, line.item, $weight AS weight
FROM $lines AS line
LEFT JOIN $qualifying AS other ON line.basket = other.basket AND $same_segment;

-- name: encoded_lines
-- The lines of items that may be frequent, in integers.
--   $lines, $items, $same_segment
--   $code  of the basket
SELECT $code AS basket, other.rank, line.weight
FROM $lines AS line
JOIN $items AS other ON line.item = other.item AND $same_segment;

-- name: lines_as_ids
-- The lines of all items, in integers.
--   $lines, $items, $same_segment, $code  as above
--   $customer                             the column, or NULL
SELECT $code AS basket, other.id, line.weight, $customer AS customer
FROM $lines AS line
JOIN $items AS other ON line.item = other.item AND $same_segment;

-- name: baskets
-- Each basket as the ascending list of its items' ranks. Sorting puts repeats side by side, to be dropped.
--   $lines  encoded
WITH with_repeats AS (
    SELECT basket, list_sort(list(rank), 'ASC') AS sorted, CAST(any_value(weight) AS BIGINT) AS weight
    FROM $lines
    GROUP BY basket
)
SELECT basket, list_filter(sorted, lambda rank, place: place = 1 OR rank <> sorted[place - 1]) AS ranks, weight
FROM with_repeats;

-- name: commonest_item
-- The count of the item with the most lines, and its segment's N.
--   $lines, $item_counts, $segments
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
-- A common pair, cheaply: the commonest item that is ever bought with another, and its best partner.
-- Gives the pair's count, the partner's count, and N.
--   $lines, $item_counts, $segments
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

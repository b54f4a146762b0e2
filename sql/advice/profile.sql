-- `profile`: what it needs beyond the statistics of sql/transactions.

-- name: returns
-- How many rows have a negative quantity, and how many have none. As text, so that any decimal mark will do.
--   $source, $quantity
--   $where  the user's own SQL
SELECT
    count(*) FILTER (regexp_matches(quantity, '^\s*-[0.,]*[1-9]')),
    count(*) FILTER (quantity IS NULL OR NOT regexp_matches(quantity, '\d'))
FROM (SELECT CAST($quantity AS VARCHAR) AS quantity FROM (SELECT * FROM $source WHERE $where));

-- name: baskets
-- Each basket with its distinct items.
--   $lines
SELECT basket, any_value(weight) AS weight, list_distinct(list(item)) AS items FROM $lines GROUP BY basket;

-- name: distinct_lines
-- The lines of a share of the baskets, the same ones each time. An empty basket keeps one line.
--   $baskets, $share
--   $item  each of `items`
WITH chosen AS (
    SELECT rowid AS basket, if(len(items) > 0, items, [NULL]) AS items, weight
    FROM $baskets AS whole
    WHERE hash(whole.basket) % 1_000_000 < $share * 1_000_000
)
SELECT NULL::INTEGER AS segment, basket, $item AS item, weight FROM chosen;

-- name: total_skipped
--   $skipped
SELECT coalesce(sum(rows), 0) FROM $skipped;

-- name: commonest
-- The commonest items.
--   $item_counts, $shown
--   $item  itself, or its text if it is no number
SELECT $item, count FROM $item_counts AS counted ORDER BY count DESC, counted.item ASC LIMIT $shown;

-- name: ladder
-- For each support, falling: its least count, and how many items or pairs reach that.
--   $counted      their counts
--   $supports
--   $least_count  of `support`
WITH histogram AS (
    SELECT count, count(*) AS many FROM $counted GROUP BY count
),
rung AS (
    SELECT support, $least_count AS min_count FROM unnest($supports) AS supports(support)
)
SELECT support, min_count, coalesce(sum(many), 0)
FROM rung
LEFT JOIN histogram ON count >= min_count
GROUP BY support, min_count
ORDER BY support DESC;

-- name: pairing_work
-- For each number of commonest items, how many pairs of them the baskets hold, repeats included.
-- In a basket's ascending ranks, the item at place p pairs with the p - 1 before it.
--   $baskets  encoded
--   $widths   the numbers of items
WITH by_rank AS (
    SELECT rank, sum(place - 1) AS pairs
    FROM (SELECT unnest(ranks) AS rank, generate_subscripts(ranks, 1) AS place FROM $baskets)
    GROUP BY rank
)
SELECT coalesce(sum(pairs) FILTER (rank <= width), 0)
FROM unnest($widths) WITH ORDINALITY AS rungs(width, rung)
LEFT JOIN by_rank ON true
GROUP BY rung
ORDER BY rung ASC;

-- name: pair_counts
-- How many baskets hold each pair of the commonest items.
--   $baskets  encoded
--   $width    the number of items
--   $total    of the baskets' weights
WITH narrowed AS (
    SELECT list_filter(ranks, lambda rank: rank <= $width) AS ranks, weight FROM $baskets
),
pairs AS (
    SELECT ranks[place] AS a, unnest(ranks[:place - 1]) AS b, weight
    FROM (SELECT ranks, generate_subscripts(ranks, 1) AS place, weight FROM narrowed)
)
SELECT $total AS count FROM pairs GROUP BY a, b;

-- These blocks count what `profile` needs beyond the statistics of sql/transactions.

-- name: baskets
-- Each row is a basket with its distinct items.
--   $lines  the lines of the baskets
SELECT basket, any_value(weight) AS weight, list_distinct(list(item)) AS items FROM $lines GROUP BY basket;

-- name: distinct_lines
-- These are the lines of a sample of the baskets, the same in every run. An empty basket keeps one line.
--   $baskets  the rows of baskets
--   $share    the share of them to take
--   $item     the expression that unnests `items`
WITH chosen AS (
    SELECT rowid AS basket, if(len(items) > 0, items, [NULL]) AS items, weight
    FROM $baskets AS whole
    WHERE hash(whole.basket) % 1_000_000 < $share * 1_000_000
)
SELECT NULL::INTEGER AS segment, basket, $item AS item, weight FROM chosen;

-- name: total_skipped
-- One row counts the source rows without a basket key.
--   $skipped  their number in each segment
SELECT coalesce(sum(rows), 0) FROM $skipped;

-- name: commonest
-- These are the commonest items, with their counts.
--   $item_counts  the count of each item
--   $shown        how many items to give
--   $item         the item itself if it is a number, and otherwise its text
SELECT $item, count FROM $item_counts AS counted ORDER BY count DESC, counted.item ASC LIMIT $shown;

-- name: ladder
-- Each row is a support, with its least count and how many items or pairs reach that. The highest comes first.
--   $counted      the counts of the items or pairs
--   $supports     a list of supports
--   $least_count  the expression for the least count that reaches `support`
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
-- Each row counts, for one number of commonest items, the pairs of them in the baskets, repeats included. In a basket's
-- ascending ranks, the item at place p pairs with the p - 1 before it.
--   $baskets  the baskets, as ascending lists of ranks
--   $widths   a list of the numbers of items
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
-- Each row counts the baskets that hold one pair of the commonest items.
--   $baskets  the baskets, as ascending lists of ranks
--   $width    the number of items
--   $total    the aggregate that counts baskets by their weights
WITH narrowed AS (
    SELECT list_filter(ranks, lambda rank: rank <= $width) AS ranks, weight FROM $baskets
),
pairs AS (
    SELECT ranks[place] AS a, unnest(ranks[:place - 1]) AS b, weight
    FROM (SELECT ranks, generate_subscripts(ranks, 1) AS place, weight FROM narrowed)
)
SELECT $total AS count FROM pairs GROUP BY a, b;

-- Counting for sparse data, after AprioriTid: a basket is replaced by the itemsets of the last level that it holds,
-- a row for each prefix class. The join is made inside those rows, so a candidate that no basket holds is never formed.

-- name: giants
-- The giant baskets: in each segment, the longest of one weight, as many as together stay below its min_count.
--   $baskets  the baskets, each with its ranks and weight
--   $items    the frequent items
--   $long     the fewest items of a giant
--   $most     the most giants in a segment
WITH long_baskets AS (
    SELECT basket, ranks, weight, item.segment_no, item.min_weight
    FROM $baskets
    JOIN $items AS item ON item.rank = ranks[1]
    WHERE len(ranks) >= $long
)
SELECT basket, row_number() OVER (PARTITION BY segment_no ORDER BY len(ranks) DESC, basket ASC) AS bit, ranks, weight
FROM long_baskets
WHERE weight = (SELECT arg_max(weight, len(ranks)) FROM long_baskets)
QUALIFY bit <= $most AND bit::HUGEINT * weight < min_weight;

-- name: giant_weight
-- The weight that every giant basket has.
--   $giants  the rows of `giants`
SELECT min(weight) FROM $giants;

-- name: giant_bits
-- A bit for each giant that holds `item`.
--   $giants  the rows of `giants`
(
    SELECT coalesce(bit_or(1::BIGINT << (bit - 1)), 0)
    FROM (SELECT bit, unnest(ranks) AS rank FROM $giants) AS line
    WHERE line.rank = item.rank
);

-- name: without_giants
-- The baskets that are not giants.
--   $baskets  the baskets, each with its ranks and weight
--   $giants   the rows of `giants`
SELECT ranks, weight FROM $baskets ANTI JOIN $giants USING (basket);

-- name: first_members
-- The baskets as rows of level 1, where all items are of one prefix class and their numbers are their ranks.
--   $baskets  the baskets, each with its ranks and weight
SELECT ranks AS members, weight FROM $baskets;

-- name: joined_in_baskets
-- One row for each member, a, with its partners for the join: the members before it in its row.
--   $members  members, weight: the members of one prefix class that a basket holds, ascending
SELECT a, members[:place - 1] AS partners, weight
FROM (SELECT members, unnest(members) AS a, unnest(range(1, len(members) + 1)) AS place, weight FROM $members)
WHERE place > 1;

-- name: occurrences
-- How often the candidates occur in the rows, in total.
--   $joined  the rows of `joined_in_baskets`
SELECT coalesce(sum(len(partners)), 0) FROM $joined;

-- name: counted_in_baskets
-- The candidates that may be frequent, with their counts. Each is marked as a generator, since it may be one.
--   $joined         the rows of `joined_in_baskets`
--   $level          one level's frequent itemsets
--   $in_chunk       a condition that picks this chunk's itemsets a
--   $total          the sum of the weights
--   $giants_weight  the most that the giants can add
SELECT a, b, CAST($total AS BIGINT) AS count, true AS generator
FROM (SELECT a, unnest(partners) AS b, weight FROM $joined WHERE $in_chunk)
GROUP BY a, b
HAVING $total + $giants_weight >= (SELECT min(min_count) FROM $level);

-- name: count_with_giants
-- A candidate's count in next_level, including the giant baskets that hold it.
--   $weight  the weight of each giant
counted.count + bit_count(a.giants & b.giants) * $weight::BIGINT;

-- name: number_in_order
-- An itemset's number in next_level. The members of a prefix class get adjacent numbers, which pruned_members needs.
--   $before  how many itemsets earlier chunks have given
CAST($before + row_number() OVER (ORDER BY a.number ASC, b.number ASC) AS INTEGER);

-- name: pruned_members
-- Prune: the candidates that proved infrequent leave the baskets, and the rest take their numbers in the new level.
-- Most rows now hold the same few members as many others, and are merged with those.
--   $joined  the rows of `joined_in_baskets` for the level before
--   $level   the new level
WITH prefix_classes AS (
    SELECT prefix, min(number) AS first_member, list_sort(list(joined_with), 'ASC') AS frequent_partners
    FROM $level
    GROUP BY prefix
    HAVING count(*) > 1
),
places_in_class AS (
    SELECT
        first_member,
        list_filter(
            list_transform(partners, lambda b: list_position(frequent_partners, b)), lambda place: place > 0
        ) AS places,
        weight
    FROM $joined
    JOIN prefix_classes ON prefix = a
    WHERE len(partners) > 1
)
SELECT list_transform(places, lambda place: first_member + place - 1) AS members, CAST(sum(weight) AS BIGINT) AS weight
FROM places_in_class
GROUP BY first_member, places
-- In WHERE, DuckDB would work out `places` twice.
HAVING max(len(places)) > 1;

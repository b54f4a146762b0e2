-- Counting for dense data: join and prune the candidates, then count them on tid lists, which are bitmaps of baskets.

-- name: merged_baskets
-- One row for each distinct set of frequent items, with the summed weight of the baskets that have it.
--   $baskets  the baskets, each with its ranks and weight
SELECT ranks, CAST(sum(weight) AS BIGINT) AS weight FROM $baskets GROUP BY ranks;

-- name: powers_of_two
-- A weight as a sum of powers of two, so that all baskets of one bitmap weigh the same.
unnest(list_filter(
    list_transform(range(least(CAST(log2(weight + 1) AS INTEGER) + 1, 63)), lambda bit: weight & (1::BIGINT << bit)),
    lambda share: share > 0
));

-- name: item_bitmaps
-- For each frequent item, which baskets hold it: one bitmap per block of baskets of equal weight.
-- A block in which the item never occurs has no row.
--   $baskets  the baskets, each with its ranks and weight
--   $items    the frequent items
--   $level_1  the first level's frequent itemsets
--   $shares   powers_of_two, or 1 without weights
--   $width    the number of baskets in a block
--   $bits     the number of bits in a bitmap: a constant, and at least the width
WITH basket_shares AS (
    SELECT ranks, item.segment_no, $shares AS share
    FROM $baskets AS basket
    JOIN $items AS item ON item.rank = basket.ranks[1]
),
basket_tids AS (
    SELECT ranks, share, row_number() OVER (PARTITION BY segment_no, share) - 1 AS tid FROM basket_shares
),
basket_places AS (
    SELECT ranks, share, (tid // $width * 64 + bit_count(share - 1)) << 32 AS block, tid % $width AS place
    FROM basket_tids
)
SELECT
    rank AS number,
    block,
    block + rank AS block_and_rank, -- one key: given two, DuckDB may pair all prefixes with all items of a block
    CAST(share AS BIGINT) AS weight,
    bitstring_agg(place, 0, $bits - 1) AS bits
FROM (SELECT unnest(ranks) AS rank, share, block, place FROM basket_places) AS line
SEMI JOIN $level_1 AS item ON item.number = line.rank
GROUP BY ALL;

-- name: level_bitmaps
-- The bitmaps of a level's generators: the prefix's baskets that hold the last item too. No other itemset needs one.
--   $level         one level's frequent itemsets
--   $item_bitmaps  the rows of `item_bitmaps`
--   $bitmaps       the bitmaps of the level before
SELECT itemset.number, prefix.block, prefix.weight, prefix.bits & item.bits AS bits
FROM $level AS itemset
JOIN $bitmaps AS prefix ON prefix.number = itemset.prefix
JOIN $item_bitmaps AS item ON item.block_and_rank = prefix.block + itemset.last_rank
WHERE itemset.generator;

-- name: joined_candidates
-- Join: two itemsets a and b of one prefix class give the candidate "a plus b's last item".
-- Pairs in which a or b is in all of the prefix's baskets are left to counted_on_bitmaps.
--   $level       one level's frequent itemsets
--   $dictionary  the row whose key_by_id lists the items' keys
--   $fanned_out  the level again, as the side that drives the join
--   $in_chunk    a condition that picks this chunk's itemsets a
WITH with_subsets AS (
    SELECT
        number, prefix, last_rank, count, generator,
        list_transform(list_select((SELECT key_by_id FROM $dictionary), ids), lambda item: xor(key, item))
            AS subset_keys
    FROM $fanned_out
    WHERE count < prefix_count AND $in_chunk
)
SELECT a.number AS a, b.number AS b, b.last_rank, a.count, a.generator, a.subset_keys
FROM with_subsets AS a
JOIN $level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
WHERE b.count < b.prefix_count;

-- name: pruned_candidates
-- The candidates that survive pruning: leaving out any one of a's items must leave a frequent itemset.
--   $joined  the rows of `joined_candidates`
--   $level   one level's frequent itemsets
--   $size    the number of items in the level's itemsets
SELECT
    a,
    b,
    any_value(candidate.last_rank) AS last_rank,
    min(least(candidate.count, subset.count)) AS least_subset_count,
    bool_and(candidate.generator AND subset.generator) AS subsets_are_generators
FROM (SELECT * EXCLUDE (subset_keys), unnest(subset_keys) AS prefix_key FROM $joined) AS candidate
JOIN $level AS subset USING (prefix_key, last_rank)
GROUP BY a, b
HAVING count(*) = $size;

-- name: counted_on_bitmaps
-- The candidates with their counts. Only a candidate whose subsets are all generators needs its baskets read (Bastide
-- et al., "Pascal", 2000).
--   $pruned        the rows of `pruned_candidates`
--   $level         one level's frequent itemsets
--   $item_bitmaps  the rows of `item_bitmaps`
--   $bitmaps       the level's bitmaps
--   $in_chunk      a condition that picks this chunk's itemsets a
SELECT a.number AS a, b.number AS b, least(a.count, b.count) AS count, false AS generator
FROM (FROM $level WHERE $in_chunk) AS a
JOIN $level AS b ON a.prefix = b.prefix AND b.last_rank < a.last_rank
WHERE greatest(a.count, b.count) = a.prefix_count   -- the one takes no basket away from the other
UNION ALL
SELECT a, b, least_subset_count, false
FROM $pruned
WHERE NOT subsets_are_generators
UNION ALL
SELECT
    a,
    b,
    CAST(sum(prefix.weight * bit_count(prefix.bits & item.bits)) AS BIGINT) AS total,
    total < any_value(least_subset_count)
FROM $pruned AS candidate
JOIN $bitmaps AS prefix ON prefix.number = candidate.a
JOIN $item_bitmaps AS item ON item.block_and_rank = prefix.block + candidate.last_rank
WHERE subsets_are_generators
GROUP BY a, b;

-- name: number_by_key
-- An itemset's number in next_level. Bitmaps need the itemsets in no order, so the key serves as the number.
xor(a.key, b.last_key);

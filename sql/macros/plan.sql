-- What Python does between Apriori's levels, in SQL: choose how to count the next one, or stop.

-- name: subsets
-- The number of subsets of a set whose size is within a range.
--   $items         the size of the set
--   $least, $most  the smallest and the largest size of a subset
coalesce(list_sum(list_transform(
    range($least, least($items, $most) + 1),
    lambda k: round(exp(least(lgamma($items + 1) - lgamma(k + 1) - lgamma($items - k + 1), 50)))
)), 0);

-- name: extent
-- One row with the size of the data, the bytes of memory, and how many itemsets are sure to be frequent.
-- If a basket is frequent by itself, so are all its subsets.
--   $items            the frequent items
--   $thresholds       each segment's baskets and min_count
--   $resources        the connection's threads and memory
--   $options          the row of `sqlrules_options`
--   $frequent_basket  the row of `longest_frequent_basket`
--   $subsets          the number of that basket's subsets
SELECT
    (SELECT sum(count) FROM $items) AS lines,
    (SELECT avg(baskets) FROM $thresholds) AS bits,
    (SELECT memory FROM $resources AS resource(threads, memory)) AS memory,
    (SELECT $subsets FROM $frequent_basket, $options) AS surely_in_all;

-- name: progress
-- The size of this level's itemsets, and how many itemsets there are so far.
--   $level    one level's frequent itemsets
--   $options  the row of `sqlrules_options`
SELECT size, found, depth, most_results
FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM $level), $options;

-- name: candidates
-- What the next level would have to count, and the most itemsets that all further levels could have.
--   $class_sizes   the rows of `class_sizes`
--   $progress      the row of `progress`
--   $combinations  the number of ways to combine the members of a class
SELECT
    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
    sum(pairs) AS occurrences,
    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
    sum(classes * $combinations) AS most_ahead
FROM $class_sizes, $progress
WHERE size < depth;

-- name: level_in_doubt
-- The level's itemsets if the levels after it could pass max_results, and otherwise no rows.
--   $level       one level's frequent itemsets
--   $progress    the row of `progress`
--   $candidates  the row of `candidates`
FROM $level WHERE (SELECT found + most_ahead > most_results FROM $progress, $candidates);

-- name: sparse_is_quicker
-- Whether sparse counting is the quicker way for the next level, by the estimates of itemsets/apriori/costs.py.
--   $per_pair, $per_distinct_pair, $per_subset, $per_bitmap_byte, $per_line  those estimates, in seconds
2 * occurrences * $per_pair + least(occurrences, candidates) * $per_distinct_pair
    <= candidates * ((size + 1) * $per_subset + generator_share * bits / 8 * $per_bitmap_byte)
        + lines * $per_line / 3 + found * bits / 8 * $per_bitmap_byte;

-- name: too_many
-- The error for more results than max_results.
--   $what    the noun for what was counted
--   $advice  a sentence that says what to change
error(format(
    'There are more than {:,} {}. {} To have them all, raise max_results.',
    most_results, $what, $advice
));

-- name: too_large
-- The error for a level that would not fit in memory_limit.
--   $number  the size of the level
--   $what    the noun for what was counted
--   $advice  a sentence that says what to change
error(format(
    'One level of the search has {:,} {}, too many for memory_limit. {}',
    $number, $what, $advice
));

-- name: plan
-- One row whose `method` says how to count the next level, or is NULL if there is none. A search that is sure to pass a
-- limit fails here, before the work.
-- Sparse counting is chosen for as long as its estimated seconds are no more than those of dense counting.
--   $progress              the row of `progress`
--   $candidates            the row of `candidates`
--   $surely_frequent       the rows of `surely_frequent`
--   $extent                the row of `extent`
--   $combinations          the number of ways to combine the members of a class
--   $is_sparse             sparse_is_quicker, or false
--   $bytes                 the memory that a candidate takes while it is counted, for each item of its prefix
--   $too_many, $too_large  the two errors
WITH estimates AS (
    SELECT
        *,
        $is_sparse AS is_sparse
    FROM $progress, $candidates, $extent
),
sure AS (
    SELECT coalesce(sum(classes * $combinations), 0) AS surely_ahead
    FROM $surely_frequent, $progress
)
SELECT
    size,
    found,
    candidates,
    most_results,
    memory,
    CASE
        WHEN greatest(found + surely_ahead, surely_in_all) > most_results THEN $too_many
        WHEN candidates = 0 THEN NULL
        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * size * $bytes > memory THEN $too_large
        WHEN is_sparse THEN 'sparse'
        ELSE 'dense'
    END AS method
FROM estimates, sure;

-- name: rows_if
-- All the rows if a condition holds, and otherwise none.
--   $rows       any step
--   $condition  a condition on the decider
--   $decider    a step of one row
FROM $rows WHERE (SELECT $condition FROM $decider);

-- name: within_limits
-- A new level's rows, or an error if they pass max_results or fill the memory. Where that could happen, they are
-- counted before any is stored.
--   $rows                  the new level
--   $plan                  the round's plan
--   $bytes                 the memory that a row takes until the next level is made
--   $too_many, $too_large  the two errors
WITH limits AS (
    SELECT *, memory // $bytes AS room FROM $plan
),
ahead AS (
    SELECT count(*) AS added
    FROM $rows
    WHERE (SELECT candidates > least(most_results - found, room) FROM limits)
)
SELECT *, (SELECT found FROM limits) AS found_before
FROM $rows
WHERE (
    SELECT CASE
        WHEN found + added > most_results THEN $too_many
        WHEN added > room THEN $too_large
        ELSE true
    END
    FROM limits, ahead
);

-- What Python does between Apriori's levels, in SQL: choose how to count the next one, or stop.

-- name: subsets
-- How many subsets of some items have from `least` to `most` of them.
--   $items, $least, $most
coalesce(list_sum(list_transform(
    range($least, least($items, $most) + 1),
    lambda k: round(exp(least(lgamma($items + 1) - lgamma(k + 1) - lgamma($items - k + 1), 50)))
)), 0);

-- name: extent
-- How much there is to count on, and the bytes of memory for it.
--   $items, $thresholds, $resources
SELECT (SELECT sum(count) FROM $items) AS lines, (SELECT avg(baskets) FROM $thresholds) AS bits, memory
FROM $resources AS resource(threads, memory);

-- name: progress
-- The size of this level's itemsets, and how many itemsets there are so far.
--   $level, $options
SELECT size, found, depth, most_results
FROM (SELECT max(len(ids)) AS size, max(found_before) + count(*) AS found FROM $level), $options;

-- name: candidates
-- What the next level would have to count, and the most itemsets that all further levels could have.
--   $class_sizes, $progress
--   $combinations  of the members of a class
SELECT
    CAST(coalesce(sum(classes * members * (members - 1) // 2), 0) AS BIGINT) AS candidates,
    sum(pairs) AS occurrences,
    sum(generators)::DOUBLE / sum(classes * members)::DOUBLE AS generator_share,
    sum(classes * $combinations) AS most_ahead
FROM $class_sizes, $progress
WHERE size < depth;

-- name: level_in_doubt
-- The level, if what follows it could pass max_results.
--   $level, $progress, $candidates
FROM $level WHERE (SELECT found + most_ahead > most_results FROM $progress, $candidates);

-- name: sparse_is_quicker
-- The estimates of itemsets/apriori/costs.py.
--   $per_pair, $per_distinct_pair, $per_subset, $per_bitmap_byte, $per_line  in seconds
2 * occurrences * $per_pair + least(occurrences, candidates) * $per_distinct_pair
    <= candidates * ((size + 1) * $per_subset + generator_share * bits / 8 * $per_bitmap_byte)
        + lines * $per_line / 3 + found * bits / 8 * $per_bitmap_byte;

-- name: too_many_itemsets
error(format(
    'There are more than {:,} frequent itemsets. Raise min_support or min_baskets, or set max_length. '
    || 'To have them all, raise max_results.',
    most_results
));

-- name: plan
-- How to count the next level, or NULL if there is none. A runaway ends here, before the work.
--   $progress, $candidates, $surely_frequent, $extent
--   $combinations   of the members of a class
--   $is_sparse      sparse_is_quicker, or false
--   $too_many       too_many_itemsets
--   $bytes          that a candidate takes while it is counted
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
    most_results,
    found + candidates > most_results AS in_doubt,
    CASE
        WHEN found + surely_ahead > most_results THEN $too_many
        WHEN candidates = 0 THEN NULL
        WHEN least(candidates, CASE WHEN is_sparse THEN occurrences END) * $bytes > memory THEN error(format(
            'The {:,} candidates of {} items would not fit in memory. Raise min_support or min_baskets, '
            || 'set max_length := {}, or raise memory_limit.',
            candidates, size + 1, size
        ))
        WHEN is_sparse THEN 'sparse'
        ELSE 'dense'
    END AS method
FROM estimates, sure;

-- name: rows_if
--   $rows
--   $condition, $decider  a condition on a step of one row
FROM $rows WHERE (SELECT $condition FROM $decider);

-- name: within_limit
-- The same rows. If they could pass max_results, they are counted before any is stored.
--   $rows, $plan
--   $too_many  the error
SELECT *, (SELECT found FROM $plan) AS found_before
FROM $rows
WHERE (
    SELECT CASE WHEN found + added > most_results THEN $too_many ELSE true END
    FROM $plan, (SELECT count(*) AS added FROM $rows WHERE (SELECT in_doubt FROM $plan))
);

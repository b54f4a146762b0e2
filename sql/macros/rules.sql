-- The loop over the sizes of consequents, as a recursion. The work of a round is in rules/generate.sql.

-- name: longest_itemset
-- The itemset that could have the most rules.
--   $itemsets
SELECT ids, count FROM $itemsets ORDER BY len(ids) DESC, count DESC LIMIT 1;

-- name: sure_antecedents
-- By size, the antecedents that confidently predict all the rest of one itemset.
--   $itemsets, $min_confidence
--   $ids, $count  of that itemset
SELECT len(ids), count(*)
FROM $itemsets
WHERE $count::DOUBLE / count::DOUBLE >= $min_confidence AND list_has_all($ids, ids)
GROUP BY ALL;

-- name: sure_rules
-- Two ways to count rules unseen. If A -> S - A is confident, so is A -> any part of S - A: try the longest itemset S.
-- And all rules of an itemset are confident if its support reaches min_confidence.
--   $antecedents, $longest, $itemsets, $thresholds, $options
--   $parts_of_rest, $parts_of_itemset  how many of them can be a consequent
WITH of_longest AS (
    SELECT sum(antecedents * $parts_of_rest) AS rules
    FROM $antecedents AS by_size(size, antecedents), $longest, $options
),
common_itemsets AS (
    SELECT len(ids) AS size, count(*) AS itemsets
    FROM $itemsets JOIN $thresholds USING (segment_no)
    WHERE count::DOUBLE / baskets::DOUBLE >= (SELECT least_confidence FROM $options)
    GROUP BY size
),
of_common AS (
    SELECT sum(itemsets * $parts_of_itemset) AS rules
    FROM common_itemsets, $options
)
SELECT greatest(of_longest.rules, of_common.rules) AS sure FROM of_longest, of_common;

-- name: first_plan
-- A runaway of rules ends here, before the work. Those that fail min_lift must be held too, so they get more room.
--   $sure_rules, $candidates, $options, $extent
--   $held      the confident rules that may always be held for that
--   $too_many  the error
SELECT
    CASE WHEN sure > most_results THEN $too_many ELSE 0::BIGINT END AS found,
    candidates,
    most_results,
    memory
FROM $sure_rules, $candidates AS counted(candidates), $extent,
    (SELECT greatest(most_results, CASE WHEN least_lift > 0 THEN $held END) AS most_results FROM $options);

-- name: growing
-- The rules of the last round, unless their consequents are as long as they may be.
--   $options
FROM rule_state WHERE consequent_size < (SELECT longest_consequent FROM $options);

-- name: later_plan
-- How many rules there are so far, and how many this round could add.
--   $growing, $candidates, $first_plan
SELECT so_far.found, counted.candidates, most_results, memory
FROM (SELECT max(found_before) + count(*) AS found FROM $growing) AS so_far,
    $candidates AS counted(candidates), $first_plan;

-- name: confident_rules
-- Level after level, each with one more item in the consequent.
--   $first
--   $round, $next  the steps, and the last of them
WITH RECURSIVE rule_state AS (
    FROM $first
    UNION ALL (
        WITH $round
        FROM $next
    )
)
FROM rule_state;

-- name: kept_rules
-- Lift is judged last: unlike confidence, it may rise as the consequent grows.
--   $measured, $options
FROM $measured WHERE lift >= (SELECT least_lift FROM $options);

-- name: rules
-- Only now is it known how many pass min_lift.
--   $kept, $options
--   $too_many  the error
FROM $kept
WHERE (
    SELECT CASE WHEN found > most_results THEN $too_many ELSE true END
    FROM (SELECT count(*) AS found FROM $kept), $options
);

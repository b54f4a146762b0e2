-- The loop over the sizes of consequents, as a recursion. The work of a round is in rules/generate.sql.

-- name: too_many_rules
error(format(
    'There are more than {:,} confident rules. Raise min_confidence or min_support, or set max_consequent or max_length. '
    || 'To have them all, raise max_results.',
    most_results
));

-- name: sure_rules
-- If A -> S - A is confident, so is A -> any part of S - A. Those rules of the longest itemset S are counted unseen.
--   $antecedents, $longest, $options
--   $consequents  the parts of S - A
SELECT coalesce(sum(antecedents * $consequents), 0) AS sure
FROM $antecedents AS by_size(size, antecedents), $longest, $options;

-- name: first_plan
-- A rule that fails min_lift must be held too, as a larger consequent may pass.
--   $sure_rules, $candidates, $options
--   $held      the confident rules that may always be held for that
--   $too_many  too_many_rules
SELECT
    0::BIGINT AS found,
    most_results,
    CASE WHEN sure > most_results THEN $too_many ELSE candidates > most_results END AS in_doubt
FROM $sure_rules, $candidates AS counted(candidates),
    (SELECT greatest(most_results, CASE WHEN least_lift > 0 THEN $held END) AS most_results FROM $options);

-- name: growing
-- The rules of the last round, unless their consequents are as long as they may be.
--   $options
FROM rule_state WHERE len(consequent) < (SELECT longest_consequent FROM $options);

-- name: later_plan
--   $growing, $candidates, $first_plan
SELECT so_far.found, most_results, so_far.found + candidates > most_results AS in_doubt
FROM (SELECT max(found_before) + count(*) AS found FROM $growing) AS so_far, $candidates AS counted(candidates), $first_plan;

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
--   $measured, $options
FROM $measured WHERE lift >= (SELECT least_lift FROM $options);

-- name: rules
--   $kept, $options
--   $too_many  too_many_rules
FROM $kept
WHERE (
    SELECT CASE WHEN found > most_results THEN $too_many ELSE true END
    FROM (SELECT count(*) AS found FROM $kept), $options
);

-- The loop over the sizes of consequents, as a recursion. The work of a round is in rules/generate.sql.

-- name: longest_itemset
-- The itemset that could have the most rules.
--   $itemsets  the frequent itemsets
SELECT ids, count FROM $itemsets ORDER BY len(ids) DESC, count DESC LIMIT 1;

-- name: sure_antecedents
-- By size, the antecedents that confidently predict all the rest of one itemset.
--   $itemsets        the frequent itemsets
--   $min_confidence  the least confidence of a rule
--   $ids, $count     the items and the count of that itemset
SELECT len(ids), count(*)
FROM $itemsets
WHERE $count::DOUBLE / count::DOUBLE >= $min_confidence AND list_has_all($ids, ids)
GROUP BY ALL;

-- name: sure_rules
-- A lower bound on the number of confident rules, found in two ways without forming any. If A -> S - A is confident, so
-- is A -> any part of S - A, which is tried on the longest itemset S.
-- And all rules of an itemset are confident if its support reaches min_confidence.
--   $antecedents       the rows of `sure_antecedents`
--   $longest           the row of `longest_itemset`
--   $itemsets          the frequent itemsets
--   $thresholds        each segment's baskets and min_count
--   $options           the row of `sqlrules_options`
--   $parts_of_rest     how many subsets of S - A can be a consequent
--   $parts_of_itemset  how many subsets of an itemset can be a consequent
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
-- One row with the limits for the first round, or an error if there are sure to be too many rules. Rules that fail
-- min_lift must be held too, so min_lift raises the limit.
--   $sure_rules  the row of `sure_rules`
--   $candidates  the number of rules that the round will try
--   $options     the row of `sqlrules_options`
--   $extent      the row of `extent`
--   $held        how many confident rules may always be held under min_lift
--   $too_many    the error
SELECT
    CASE WHEN sure > most_results THEN $too_many ELSE 0::BIGINT END AS found,
    candidates,
    most_results,
    memory
FROM $sure_rules, $candidates AS counted(candidates), $extent,
    (SELECT greatest(most_results, CASE WHEN least_lift > 0 THEN $held END) AS most_results FROM $options);

-- name: growing
-- The rules of the last round, unless their consequents are as long as they may be.
--   $options  the row of `sqlrules_options`
FROM rule_state WHERE consequent_size < (SELECT longest_consequent FROM $options);

-- name: later_plan
-- How many rules there are so far, and how many this round could add.
--   $growing     the rows of `growing`
--   $candidates  the number of rules that the round will try
--   $first_plan  the row of `first_plan`
SELECT so_far.found, counted.candidates, most_results, memory
FROM (SELECT max(found_before) + count(*) AS found FROM $growing) AS so_far,
    $candidates AS counted(candidates), $first_plan;

-- name: confident_rules
-- All confident rules. Each round of the recursion adds one item to the consequents.
--   $first  the confident rules with one item in the consequent
--   $round  the steps of a round
--   $next   the last of those steps
WITH RECURSIVE rule_state AS (
    FROM $first
    UNION ALL (
        WITH $round
        FROM $next
    )
)
FROM rule_state;

-- name: kept_rules
-- The rules that reach min_lift. Lift is judged last, because it may rise as the consequent grows.
--   $measured  the confident rules, with their measures
--   $options   the row of `sqlrules_options`
FROM $measured WHERE lift >= (SELECT least_lift FROM $options);

-- name: rules
-- The kept rules, or an error if there are more than max_results of them.
--   $kept      the rows of `kept_rules`
--   $options   the row of `sqlrules_options`
--   $too_many  the error
FROM $kept
WHERE (
    SELECT CASE WHEN found > most_results THEN $too_many ELSE true END
    FROM (SELECT count(*) AS found FROM $kept), $options
);

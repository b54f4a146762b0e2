-- What the report shows. Rules come from `own_rows` in excerpt.py, and so always have a `segment`.

-- name: best_by_measure
-- The best rules by one measure.
--   $rules, $most  the rules that are not yet chosen, and how many to choose
--   $measure       an expression on a rule
--   $best_first    the kind's order
SELECT * FROM $rules ORDER BY $measure DESC, $best_first LIMIT $most;

-- name: best_in_turn
-- The same with segments. They take turns, so that a small one with high lifts does not crowd out the rest.
--   $rules, $most, $measure, $best_first  as above
SELECT *
FROM $rules
ORDER BY
    row_number() OVER (PARTITION BY segment ORDER BY $measure DESC, $best_first) ASC,
    $measure DESC,
    $best_first,
    segment ASC NULLS LAST
LIMIT $most;

-- name: unchosen
-- The rules from which the next measure chooses.
--   $rules, $chosen  all rules, and those chosen so far
SELECT rule.*
FROM $rules AS rule
ANTI JOIN $chosen AS chosen ON chosen.rule_id = rule.rule_id AND chosen.segment IS NOT DISTINCT FROM rule.segment;

-- name: page_rules
-- The rules of the report, with all items as text.
--   $rules                 the chosen rules, with their labels
--   $segment_text, $sides  a rule's segment, and its lists of items and labels, as text
--   $best_first            the kind's order
SELECT
    CAST(rule_id AS VARCHAR) AS id,
    $segment_text AS segment,
    $sides,
    count,
    antecedent_count,
    consequent_count,
    support,
    confidence,
    lift
FROM $rules
ORDER BY $best_first, segment ASC NULLS LAST;

-- name: page_amounts
-- The revenue of the rules of the report.
--   $evaluation              those rules, as `evaluate` gives them
--   $segment_text, $amounts  a rule's segment as text, and a list of its amounts
SELECT $segment_text, CAST(rule_id AS VARCHAR), $amounts FROM $evaluation;

-- name: page_segments
-- The segments of the report, each with its N.
--   $segments                the run table, or some of its rows
--   $segment, $segment_text  a row's segment, and that as text
SELECT $segment_text, baskets FROM $segments ORDER BY $segment ASC NULLS LAST;

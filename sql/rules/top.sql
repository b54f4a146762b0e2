-- `top`, and the thresholds of min_support = 'auto'.

-- name: best_first
-- The order of rules, the highest merit first. Ties go to the higher count, then to fewer items, then to the lower id.
merit DESC NULLS LAST, count DESC, size ASC, rule_id ASC;

-- name: best_rules
-- The best rules of a result without segments.
--   $rules, $columns   the rules with their merit, and the columns to keep
--   $best_first, $top  their order, and how many to keep
SELECT $columns FROM $rules ORDER BY $best_first LIMIT $top;

-- name: best_of_each_segment
-- The best rules of each segment. This costs ten times as much as best_rules.
--   $rules, $columns   the rules with their merit, and the columns to keep
--   $best_first, $top  their order, and how many to keep
SELECT $columns FROM $rules QUALIFY row_number() OVER (PARTITION BY segment_no ORDER BY $best_first) <= $top;

-- name: cutoffs
-- The rule in place `top` of each segment, which a new rule must beat.
--   $rules             the best rules so far, with their merit
--   $best_first, $top  their order, and how many are kept
SELECT segment_no, merit, count, size FROM $rules QUALIFY row_number() OVER (PARTITION BY segment_no ORDER BY $best_first) = $top;

-- name: first_thresholds
-- Each segment with the first count to try. The search starts where the first rule could appear: at the second
-- commonest item.
--   $segments, $item_counts  the source's segments and items
--   $floor                   the lowest count to try
--   $enough                  the most that `enough` below can be
SELECT
    segment.*,
    CAST(greatest($floor, least($enough, coalesce(counts[2], 1))) AS BIGINT) AS min_count,
    true AS lowered
FROM $segments AS segment
LEFT JOIN (
    SELECT segment, max(count, 2) AS counts FROM $item_counts GROUP BY segment
) AS item ON item.segment IS NOT DISTINCT FROM segment.segment;

-- name: enough_for_leverage
-- The count below which no rule can beat these rules' leverage, as leverage is below support. Integers keep it exact.
greatest(0, min(count::HUGEINT * baskets - antecedent_count::HUGEINT * consequent_count)) // any_value(baskets) + 1;

-- name: lower_thresholds
-- Each segment with the next count to try. Steps are small at high supports, where dense data explodes, and large at
-- low ones. None goes below what the best rules so far prove to be enough.
--   $thresholds, $rules  the thresholds and the best rules of the last search
--   $top, $floor         how many rules are wanted, and the lowest count to try
--   $enough              the count below which no rule can beat a segment's best rules
WITH proven AS (
    SELECT segment_no, $enough AS enough FROM $rules GROUP BY segment_no HAVING count(*) >= $top
),
stepped AS (
    SELECT
        *,
        floor(greatest(
            min_count * CASE WHEN min_count > baskets * 0.1 THEN 0.8 ELSE 0.4 END,
            2 * min_count - baskets * 1.01
        )) AS step,
        CAST(least(min_count, greatest($floor, coalesce(enough, 1), least(min_count - 1, step))) AS BIGINT) AS next
    FROM $thresholds
    LEFT JOIN proven USING (segment_no)
)
SELECT segment_no, segment, baskets, next AS min_count, next < min_count AS lowered FROM stepped;

-- The next thresholds for min_support = 'auto'. Steps are small at high supports, where dense data
-- explodes, and large at low ones. None goes below what the best rules so far prove to be enough.
SELECT segment_no, segment, baskets, next AS min_count, next < min_count AS lowered
FROM (
    SELECT
        segment.*,
        CAST(least(min_count, greatest(
            $floor,
            coalesce(best.enough, 1),
            least(min_count - 1, floor(greatest(
                min_count * CASE WHEN min_count > baskets * 0.1 THEN 0.8 ELSE 0.4 END,
                2 * min_count - baskets * 1.01
            )))
        )) AS BIGINT) AS next
    FROM $segments AS segment
    LEFT JOIN (
        SELECT segment_no, $enough AS enough FROM $rules GROUP BY segment_no HAVING count(*) >= $top
    ) AS best USING (segment_no)
)

-- The best rules by one measure. Segments take turns, so that a small one with high lifts does not crowd out the rest.
SELECT segment, rule_id
FROM (
    SELECT $segment AS segment, rule_id, count, $measure AS measure
    FROM $rules AS rule
    WHERE $is_new
)
ORDER BY $turn measure DESC, count DESC, rule_id ASC, segment ASC NULLS LAST
LIMIT $most

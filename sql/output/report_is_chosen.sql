-- Whether a rule is among those chosen so far.
EXISTS (
    FROM $keys AS chosen(chosen_segment, chosen_id)
    WHERE chosen_id = rule_id AND chosen_segment IS NOT DISTINCT FROM $segment
)

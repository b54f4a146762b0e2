-- Rules that have, on one side, two nodes which stand on one row of these baskets.
WITH named AS (
    SELECT rule_no, is_consequent, id, key FROM $parts JOIN $items USING (id)
),
pairs AS MATERIALIZED (
    SELECT rule_no, one.key AS one_key, other.key AS other_key
    FROM named AS one
    JOIN named AS other USING (rule_no, is_consequent)
    WHERE one.id < other.id
)
SELECT DISTINCT rule_no
FROM pairs
JOIN $rules AS rule USING (rule_no)
JOIN ($kin) AS kin ON $one = one_key AND $other = other_key AND $same_segment

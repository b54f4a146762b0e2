-- The segments that have one of these rules, each with its N.
SELECT run.segment, run.baskets
FROM (SELECT $segment AS segment, baskets FROM $run) AS run
SEMI JOIN (SELECT DISTINCT $segment AS segment FROM $rules) AS rule ON run.segment IS NOT DISTINCT FROM rule.segment

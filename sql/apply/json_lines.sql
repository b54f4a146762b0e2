-- Each row as JSON. rule_id is text, as JavaScript would round it.
SELECT CAST(to_json(line) AS VARCHAR) FROM (SELECT * REPLACE (CAST(rule_id AS VARCHAR) AS rule_id) FROM $rows) AS line

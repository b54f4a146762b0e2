-- The items that the rules have, numbered from the one with the fewest lines.
SELECT
    CAST(row_number() OVER (ORDER BY coalesce(lines, 0) ASC, segment_no ASC, item ASC) AS INTEGER) AS id,
    segment_no,
    item,
    key,
    coalesce(lines, 0) AS lines
FROM (SELECT segment_no, item, $key AS key FROM (SELECT DISTINCT segment_no, item FROM ($rule_items)))
LEFT JOIN (SELECT segment_no, key, count(*) AS lines FROM ($lines) GROUP BY segment_no, key) USING (segment_no, key)

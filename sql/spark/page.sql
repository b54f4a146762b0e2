-- For each distinct line, the code of what stands in one of its columns: the item, or an ancestor.
SELECT line.number, codes.code
FROM (SELECT $number, $segment, $node FROM $catalogue) AS line(number, segment, item)
JOIN $codes AS codes ON line.item = codes.item AND line.segment IS NOT DISTINCT FROM codes.segment

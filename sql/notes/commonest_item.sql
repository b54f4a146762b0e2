-- The count of the item with the most lines, and its segment's N.
WITH commonest AS (SELECT segment, item FROM $item_counts ORDER BY count DESC, item ASC LIMIT 1)
SELECT sum(weight), any_value(baskets)
FROM (
    SELECT DISTINCT line.segment, basket, weight
    FROM $lines AS line
    JOIN commonest ON line.item = commonest.item AND line.segment IS NOT DISTINCT FROM commonest.segment
) AS holder
JOIN $segments AS segment ON holder.segment IS NOT DISTINCT FROM segment.segment

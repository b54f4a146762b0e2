-- min_support = 'auto' starts where the first rule could appear: at the second commonest item.
SELECT
    segment.*,
    CAST(greatest($floor, least(baskets, coalesce(counts[2], 1))) AS BIGINT) AS min_count
FROM $segments AS segment
LEFT JOIN (
    SELECT segment, max(count, 2) AS counts FROM $item_counts GROUP BY segment
) AS item ON item.segment IS NOT DISTINCT FROM segment.segment

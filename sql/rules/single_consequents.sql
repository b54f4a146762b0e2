-- Each item of each itemset, as the consequent.
SELECT
    segment_no,
    itemset_key,
    count,
    size - 1 AS antecedent_size,
    0::BIGINT AS earlier_key,       -- the key of the consequent without its last item
    item.id AS last_id,
    item.key AS last_key
FROM (
    SELECT segment_no, key AS itemset_key, count, CAST(len(ids) AS INTEGER) AS size, unnest(ids) AS id
    FROM ($sources)
    WHERE len(ids) > 1 AND $in_chunk
)
JOIN (SELECT id, key FROM $items WHERE $allowed) AS item USING (id)

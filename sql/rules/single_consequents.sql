-- Each item of each itemset, as the consequent. An itemset of one item will find no antecedent.
SELECT
    segment_no,
    itemset_key,
    count,
    ids AS pool,                    -- the antecedent, and the consequent's last item
    []::INTEGER[] AS earlier,       -- the consequent without its last item
    0::BIGINT AS earlier_key,
    item.id AS last_id,
    item.key AS last_key
FROM (SELECT segment_no, key AS itemset_key, count, ids, unnest(ids) AS id FROM ($sources) WHERE $in_chunk)
JOIN (SELECT id, key FROM $items WHERE $allowed) AS item USING (id)

-- Each confident consequent with each later item of its antecedent. Unlike larger_consequents.sql, this needs
-- no sibling, so the consequents that can never leave an allowed antecedent need not be made at all.
SELECT segment_no, itemset_key, count, pool, earlier, earlier_key, item.id AS last_id, item.key AS last_key
FROM (
    SELECT
        segment_no,
        itemset_key,
        count,
        antecedent AS pool,
        consequent AS earlier,
        xor(earlier_key, last_key) AS earlier_key,
        unnest(list_filter(antecedent, lambda later: later > last_id)) AS id
    FROM $level
    WHERE $in_chunk
)
JOIN (SELECT id, key FROM $items WHERE $allowed) AS item USING (id)

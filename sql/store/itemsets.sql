-- The stored itemsets. Ids ascend as their items do, so the lists come out sorted.
SELECT
    segment,
    list_select((SELECT item_by_id FROM $dictionary), ids) AS items,
    CAST(len(ids) AS INTEGER) AS size,
    count,
    count::DOUBLE / baskets::DOUBLE AS support
FROM (SELECT segment, ids, count, baskets FROM $itemsets JOIN $segments USING (segment_no))

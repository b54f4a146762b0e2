-- Two confident consequents of one itemset that differ only in their last item give one of an item more.
SELECT
    a.segment_no,
    itemset_key,
    a.count,
    a.antecedent AS pool,
    a.consequent AS earlier,
    xor(earlier_key, a.last_key) AS earlier_key,
    b.last_id,
    b.last_key
FROM $level AS a
JOIN $level AS b USING (itemset_key, earlier_key)
WHERE a.last_id < b.last_id AND $in_chunk

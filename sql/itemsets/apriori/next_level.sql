-- The next level: each counted pair of siblings (a, b) that is frequent becomes a plus b's last item.
SELECT
    $no AS no,
    a.no AS parent,
    b.no AS sibling,
    a.count AS parent_count,
    b.last,
    b.last_id,
    b.last_key,
    a.key AS parent_key,
    xor(a.key, b.last_key) AS key,
    a.segment_no,
    b.last_place + CAST(a.last_id < b.last_id AS INTEGER) AS last_place,
    list_concat(
        a.ids[:b.last_place + CAST(a.last_id < b.last_id AS INTEGER) - 1],
        [b.last_id],
        a.ids[b.last_place + CAST(a.last_id < b.last_id AS INTEGER):]
    ) AS ids,
    $count AS count,
    a.min_count,
    counted.free AND a.free AND b.free AND $count < least(a.count, b.count) AS free,
    a.giants & b.giants AS giants
FROM ($counted) AS counted
JOIN $level AS a ON a.no = counted.a
JOIN $level AS b ON b.no = counted.b
WHERE $count >= a.min_count AND $allowed

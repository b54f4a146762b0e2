-- The items that may be frequent, numbered in two ways: id in the order of results, rank commonest first.
-- An item's key is the first 63 bits of the MD5 of its text. An itemset's key is the XOR of its
-- items' keys and its segment_no, so that a subset is one XOR and one integer join away.
SELECT
    CAST(row_number() OVER (ORDER BY segment_no ASC, item ASC) AS INTEGER) AS id,
    CAST(row_number() OVER (ORDER BY segment_no ASC, counted.count DESC, item ASC) AS INTEGER) AS rank,
    segment_no,
    segments.segment,
    item,
    CAST(CAST('0x' || md5($text)[:16] AS UBIGINT) >> 1 AS BIGINT) AS key,
    counted.count,
    $baskets AS baskets,
    CAST(segments.min_count::HUGEINT * $scale AS BIGINT) AS min_count
FROM $item_counts AS counted
JOIN $segments AS segments ON counted.segment IS NOT DISTINCT FROM segments.segment
WHERE counted.count >= segments.min_count::HUGEINT * $scale AND segments.min_count <= segments.baskets AND $usable

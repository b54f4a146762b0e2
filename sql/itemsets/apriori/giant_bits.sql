-- A bit for each giant basket that holds the item.
(
    SELECT coalesce(bit_or(1::BIGINT << (bit - 1)), 0)
    FROM (SELECT bit, unnest(ranks) AS held FROM $giants)
    WHERE held = item.rank
)

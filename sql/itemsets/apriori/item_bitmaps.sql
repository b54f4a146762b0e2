-- For each frequent item, which baskets hold it: one bitmap per block of baskets of equal weight.
-- A block in which the item never occurs has no row.
WITH placed AS (
    SELECT ranks, share, row_number() OVER (PARTITION BY segment_no, share) - 1 AS place
    FROM (
        SELECT ranks, item.segment_no, $shares AS share
        FROM $baskets AS basket
        JOIN $items AS item ON item.rank = basket.ranks[1]
    )
)
SELECT
    rank AS no,
    (place // $width * 64 + bit_count(share - 1)) << 32 AS block,
    block + rank AS slot,           -- one key: given two, DuckDB may pair all parents with all items of a block
    CAST(share AS BIGINT) AS weight,
    bitstring_agg(place % $width, 0, $width - 1) AS bits
FROM (SELECT unnest(ranks) AS rank, share, place FROM placed) AS line
SEMI JOIN $level AS item ON item.no = line.rank
GROUP BY ALL

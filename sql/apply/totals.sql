-- N, the baskets of segments that were not mined, the rules' items that no basket holds, and the rows without a key.
SELECT
    coalesce(sum(weight), 0),
    coalesce(sum(weight) FILTER (segment_no = -1), 0),
    (SELECT count(*) FROM $items WHERE lines = 0),
    (SELECT count(*) FROM $rows WHERE basket IS NULL)
FROM $baskets

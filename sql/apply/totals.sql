-- N, the baskets of segments that were not mined, and the rules' items that no basket holds.
SELECT
    coalesce(sum(weight), 0),
    coalesce(sum(weight) FILTER (segment_no = -1), 0),
    (SELECT count(*) FROM $items WHERE lines = 0)
FROM $baskets

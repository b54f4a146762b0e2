-- Pairs of items that no itemset may hold together, the commoner one second.
SELECT DISTINCT one.rank, two.rank AS other
FROM ($kin) AS kin
JOIN $items AS one ON one.item = kin.item AND one.segment IS NOT DISTINCT FROM kin.segment
JOIN $items AS two ON two.item = kin.other AND two.segment_no = one.segment_no
WHERE two.rank < one.rank

-- Pairs of items that no itemset may hold together, the commoner one second.
SELECT DISTINCT one.rank, two.rank AS other
FROM $pairs AS pair
JOIN $items AS one ON one.item = pair.item AND one.segment IS NOT DISTINCT FROM pair.segment
JOIN $items AS two ON two.item = pair.other AND two.segment_no = one.segment_no
WHERE two.rank < one.rank

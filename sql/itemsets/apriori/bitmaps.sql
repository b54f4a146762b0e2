-- A level's bitmaps: the parent's baskets that hold the last item too. Only free itemsets are ever counted on.
SELECT itemset.no, parent.block, parent.weight, parent.bits & item.bits AS bits
FROM $level AS itemset
JOIN $parents AS parent ON parent.no = itemset.parent
JOIN $items AS item ON item.slot = parent.block + itemset.last
WHERE itemset.free

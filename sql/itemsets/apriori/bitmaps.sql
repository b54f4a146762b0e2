-- A level's bitmaps: the parent's baskets that hold the last item too. Only free itemsets are ever counted on.
SELECT itemset.no, parent.block, parent.weight, parent.bits & item.bits AS bits
FROM $level AS itemset
JOIN $parents AS parent ON parent.no = itemset.parent
JOIN $items AS item ON item.no = itemset.last AND item.block = parent.block AND item.weight = parent.weight
WHERE itemset.free

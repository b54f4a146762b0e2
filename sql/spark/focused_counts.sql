-- Lines per item. Those in baskets that hold the named items count a second time, in the high bits.
SELECT segment, item, codes.count + coalesce(held.count, 0)::HUGEINT * $scale AS count
FROM $codes AS codes
LEFT JOIN $held AS held USING (code)

-- An item of the segment that has the most itemsets in a level.
SELECT any_value(last) FROM $level GROUP BY segment_no ORDER BY count(*) DESC LIMIT 1

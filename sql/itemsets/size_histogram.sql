-- The same over all segments, longest baskets first.
SELECT lines, sum(baskets), sum(weight) FROM $sizes GROUP BY lines ORDER BY lines DESC

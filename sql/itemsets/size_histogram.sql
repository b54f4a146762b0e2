-- How many baskets have each number of lines, over all segments, longest first.
SELECT lines, sum(baskets), sum(weight) FROM $sizes GROUP BY lines ORDER BY lines DESC

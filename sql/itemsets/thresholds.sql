-- min_count is the least count whose stored support, count / baskets, is at least min_support.
-- Multiplying alone is off by one at times (0.07 * 100 is a little over 7), so the neighbours are tried.
SELECT
    * EXCLUDE (guess),
    greatest(
        $min_count,
        list_min(list_filter([guess - 1, guess, guess + 1], lambda c: c::DOUBLE / baskets::DOUBLE >= $min_support))
    ) AS min_count
FROM (SELECT *, CAST(ceil($min_support * baskets) AS BIGINT) AS guess FROM $segments)

-- The lowest value of each bin but the first. Bins hold equal weight, as nearly as equal values, which stay
-- together, allow: a value goes to the bin in which the middle of its rows falls.
WITH counted AS (
    SELECT value, CAST(sum(weight) AS DOUBLE) AS weight
    FROM (SELECT $value AS value, $weight AS weight FROM $rows)
    WHERE isfinite(value) AND weight > 0
    GROUP BY value
), placed AS (
    SELECT value, floor((sum(weight) OVER (ORDER BY value ASC) - weight / 2) * $bins / sum(weight) OVER ()) AS bin
    FROM counted
)
SELECT min(value) AS edge FROM placed GROUP BY bin ORDER BY edge ASC OFFSET 1

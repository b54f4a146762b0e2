-- One division of integers too large for a DOUBLE, rounded once. Scale the two to about the same size,
-- take 56 bits of the quotient in two steps, and add a last bit that says whether anything remains.
(
    WITH scaled AS (
        SELECT power, n << greatest(-power, 0) AS n, d << greatest(power, 0) AS d
        FROM (
            SELECT $numerator AS n, $denominator AS d, CAST(floor(log2(n::DOUBLE / d::DOUBLE)) AS INTEGER) AS power
        )
    ),
    divided AS (
        SELECT power, d, (n << 28) // d AS high, ((n << 28) % d) << 28 AS rest FROM scaled
    )
    SELECT CAST((high << 29) + rest // d * 2 + sign(rest % d) AS BIGINT)::DOUBLE * pow(2, power - 57)
    FROM divided
)

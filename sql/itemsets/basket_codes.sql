-- An integer for each basket. It is used only if no two baskets share one.
SELECT segment, $code AS code, weight, lines
FROM ($baskets) AS line

-- The name of the range that a number falls in. A range holds its lower edge.
CASE WHEN $value IS NOT NULL THEN
    $names[1 + len(list_filter(CAST($edges AS DOUBLE[]), lambda sqlrules_edge: sqlrules_edge <= $value))]
END

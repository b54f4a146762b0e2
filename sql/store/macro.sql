-- The rules are passed in by name: a table named in the body would be looked up in the caller's search path.
-- The parameters have no types, which files made by DuckDB 1.x cannot store.
CREATE $temp MACRO $macro(rule_table, cart, n := 5, rank_by := 'confidence') AS TABLE
$query;
COMMENT ON MACRO TABLE $macro IS $comment

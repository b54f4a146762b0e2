-- Storing the macro sqlrules_recommend, whose query is in recommending/query.sql.

-- name: stored_revision
-- The lowest revision among the macros of our name: 0 for a user's own, and NULL if there are none.
-- The first has no parameter that tells it. It is known by its comment or, if a backup lost that, by its text.
--   $name, $comment  the macro's
--   $database        where to look, or NULL for everywhere
SELECT min(coalesce(
    TRY_CAST(regexp_extract(parameters[-1], '^sqlrules_revision_(\d+)$$', 1) AS INTEGER),
    CAST(coalesce(comment = $comment, md5(macro_definition) = '93136cb3ab8820373e8cb03e369cc0bd') AS INTEGER)
))
FROM duckdb_functions()
WHERE function_type = 'table_macro'
    AND lower(function_name) = $name
    AND ($database IS NULL OR (database_name = $database AND schema_name = 'main'));

-- name: create_macro
-- The rules are passed in by name: a table named in the body would be looked up in the caller's search path.
-- The parameters have no types, which files made by DuckDB 1.x cannot store.
--   $temp, $macro  TEMP or nothing, and the macro's full name
--   $revision      the name of an unused parameter, which marks the macro as ours and says how new it is
--   $query         recommend
CREATE OR REPLACE $temp MACRO $macro(rule_table, cart, n := 5, rank_by := NULL, $revision := NULL) AS TABLE
$query;

-- name: comment_on_macro
--   $macro, $comment
COMMENT ON MACRO TABLE $macro IS $comment;

-- Storing the macro sqlrules_recommend, whose query is in recommending/query.sql.

-- name: stored_revision
-- The lowest revision among the macros of a name: 0 for a user's own, and NULL if there are none. Revision 1 has no
-- parameter that tells it, so it is known by its comment or, if a backup lost that, by its text.
--   $name, $comment  the macro's name, and the comment that we give it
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
-- Create the macro. The rules are passed in by name, since a table named in the body would be looked up in the caller's
-- search path. The parameters have no types, which files made by DuckDB 1.x cannot store.
--   $temp, $macro  TEMP or nothing, and the macro's full name
--   $revision      the name of an unused parameter, which marks the macro as ours and says how new it is
--   $query         the block `recommend` of recommending/query.sql
CREATE OR REPLACE $temp MACRO $macro(rule_table, cart, n := 5, rank_by := NULL, $revision := NULL) AS TABLE
$query;

-- name: comment_on_macro
-- Explain the macro in the catalog.
--   $macro, $comment  the macro's full name, and the text
COMMENT ON MACRO TABLE $macro IS $comment;

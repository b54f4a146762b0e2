-- Every table and view in sight, apart from our own scratch.
SELECT database_name, schema_name, table_name, false AS is_view, comment
FROM duckdb_tables()
WHERE NOT internal AND NOT starts_with(table_name, $scratch)
UNION ALL
SELECT database_name, schema_name, view_name, true, comment
FROM duckdb_views()
WHERE NOT internal AND NOT starts_with(view_name, $scratch)

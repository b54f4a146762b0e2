-- Every table and view in sight.
SELECT database_name, schema_name, schema_oid, table_name, false AS is_view, comment, internal FROM duckdb_tables()
UNION ALL
SELECT database_name, schema_name, schema_oid, view_name, true, comment, internal FROM duckdb_views()

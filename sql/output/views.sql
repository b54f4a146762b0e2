-- The definitions of the user's views.
SELECT view_name, sql FROM duckdb_views() WHERE NOT internal

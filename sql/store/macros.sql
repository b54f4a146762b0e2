-- Every table macro of a name.
SELECT database_name, schema_name, comment
FROM duckdb_functions()
WHERE function_type = 'table_macro' AND lower(function_name) = $name

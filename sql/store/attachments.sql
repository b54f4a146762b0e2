-- The indexes and triggers in a schema. sqlrules makes none, so they are the user's.
SELECT table_name, 'index', index_name, sql FROM duckdb_indexes() WHERE database_name = $catalog AND schema_name = $schema
UNION ALL
SELECT table_name, 'trigger', trigger_name, sql FROM duckdb_triggers() WHERE database_name = $catalog AND schema_name = $schema

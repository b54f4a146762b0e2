-- Whether the search path has a schema inside a schema. DuckDB spells such a one as parent.child.
SELECT count(*) > 0
FROM duckdb_schemas(), unnest(current_schemas(true)) AS path(name)
WHERE ends_with(lower(name), lower(parent_schema || '.' || schema_name))

-- These queries list what the connection sees. None can fail, because a failure would abort a caller's transaction.

-- name: schemas
-- One row for each schema. Those on the search path have a `place`, which is 1 for the current schema.
SELECT
    database_name,
    schema_name,
    CASE
        WHEN database_name = current_database() COLLATE NOCASE AND schema_name = current_schema() COLLATE NOCASE THEN 1
        WHEN database_name <> 'temp' AND in_search_path(database_name, schema_name)
            THEN 1 + list_position(list_transform(current_schemas(true), lambda s: lower(s))[2:], lower(schema_name))
    END AS place,
    readonly,
    CASE WHEN parent_schema_oid IS NOT NULL THEN oid END AS nested
FROM duckdb_schemas()
JOIN duckdb_databases() USING (database_name)
WHERE database_name <> 'system'
ORDER BY place ASC NULLS LAST;

-- name: uses_nested_schema
-- Whether the search path has a schema inside a schema. DuckDB spells such a one as parent.child.
SELECT count(*) > 0
FROM duckdb_schemas(), unnest(current_schemas(true)) AS path(name)
WHERE ends_with(lower(name), lower(parent_schema || '.' || schema_name));

-- name: objects
-- One row for each table and view that the connection sees.
SELECT database_name, schema_name, schema_oid, table_name, false AS is_view, comment, sql FROM duckdb_tables()
UNION ALL
SELECT database_name, schema_name, schema_oid, view_name, true, comment, sql FROM duckdb_views() WHERE NOT internal;

-- name: resources
-- The threads and the bytes of memory that this connection may use. 'No limit' reads as a petabyte.
SELECT
    current_setting('threads'),
    least(try(parse_formatted_bytes(current_setting('memory_limit'))), 1_000_000_000_000_000);

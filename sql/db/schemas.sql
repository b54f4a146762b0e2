-- Every schema. Those on the search path have a place: the current schema first, then the rest.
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
ORDER BY place ASC NULLS LAST

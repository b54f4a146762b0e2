-- What a user has attached to a result's tables and views.

-- name: may_have_attachments
-- Whether anything may be attached. This quick test spares most runs the next statement, which takes four times as long
-- to plan.
--   $names  the names of the result's objects
SELECT count(*) > 0 FROM (
    SELECT 1 FROM duckdb_constraints() WHERE constraint_type <> 'CHECK' AND table_name IN ($names)
    UNION ALL
    SELECT 1 FROM duckdb_indexes() WHERE table_name IN ($names)
    UNION ALL
    SELECT 1 FROM duckdb_triggers()
    UNION ALL
    SELECT 1 FROM duckdb_dependencies() WHERE deptype = 'n'
);

-- name: attachments
-- A row for each thing that is attached to the result's objects, with foreign keys first. Columns: the object, the kind
-- of thing, its name, its definition, and its key's columns.
--   $catalog, $schema  where the result stands
--   $names             the names of its objects
WITH constraints AS MATERIALIZED (
    SELECT * FROM duckdb_constraints() WHERE database_name = $catalog AND schema_name = $schema
),
views AS MATERIALIZED (
    SELECT * FROM duckdb_views() WHERE NOT internal
),
objects AS (
    SELECT table_oid AS oid, table_name AS name FROM constraints
    UNION
    SELECT view_oid, view_name FROM views WHERE database_name = $catalog AND schema_name = $schema
    UNION
    SELECT table_oid, table_name FROM duckdb_tables() WHERE database_name = $catalog AND schema_name = $schema
),
attached(object, what, name, definition, key) AS (
    SELECT referenced_table, 'foreign key', table_name, NULL, NULL FROM constraints WHERE constraint_type = 'FOREIGN KEY'
    UNION ALL
    SELECT object.name, 'view', view_name, NULL, NULL
    FROM duckdb_dependencies() AS dependency
    JOIN objects AS object ON object.oid = dependency.objid
    JOIN views ON view_oid = dependency.refobjid
    WHERE NOT (database_name = $catalog AND schema_name = $schema AND view_name IN ($names))
    UNION ALL
    SELECT table_name, 'primary key', constraint_text, NULL, constraint_column_names
    FROM constraints
    WHERE constraint_type = 'PRIMARY KEY'
    UNION ALL
    -- A primary key brings its own NOT NULL. No other kind of constraint can be added to a table.
    SELECT table_name, 'NOT NULL on', constraint_column_names[1], NULL, NULL
    FROM constraints AS own
    WHERE constraint_type = 'NOT NULL' AND NOT EXISTS (
        FROM constraints AS key
        WHERE key.constraint_type = 'PRIMARY KEY'
            AND key.table_oid = own.table_oid
            AND list_has_all(key.constraint_column_names, own.constraint_column_names)
    )
    UNION ALL
    SELECT table_name, 'index', index_name, sql, NULL
    FROM duckdb_indexes()
    WHERE database_name = $catalog AND schema_name = $schema
    UNION ALL
    SELECT table_name, 'trigger', trigger_name, NULL, NULL
    FROM duckdb_triggers()
    WHERE database_name = $catalog AND schema_name = $schema
)
SELECT * FROM attached WHERE object IN ($names) ORDER BY what <> 'foreign key' ASC, name ASC;

-- name: add_primary_key
-- Give a new table the primary key that the user had put on the earlier one.
--   $table, $key  a new table, and the key's columns
ALTER TABLE $table ADD PRIMARY KEY ($key);

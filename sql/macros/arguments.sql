-- A macro's arguments. No Python comes before these steps, so they know no type and do their own checking.
-- They come first in the chain, where no other step can hide a table of the caller's.
-- No macro may use if(): once DuckDB 2.0 has stored that, 1.5 cannot run it.

-- name: exact
-- Text and ENUMs as text that is compared by its bytes, and any other type as it is: COLLATE would refuse those.
-- The first branch only gives the type. It goes by way of an ENUM, as DuckDB skips a cast from text to text.
--   $value  the column to convert
CASE WHEN false THEN replace_type(
    replace_type(coalesce($value, ''), NULL::VARCHAR, NULL::ENUM('')),
    NULL::ENUM(''), NULL::VARCHAR COLLATE "binary"
) ELSE $value END;

-- name: sqlrules_lines
-- The source, read once. A row without a basket key belongs to no basket.
-- Each CASE only sets a type: text then compares by its bytes, whatever the collation, and other types stay.
--   $segment, $basket, $item  each of these columns, passed through `exact`
SELECT
    $segment AS segment,
    $basket AS basket,
    $item AS item,
    1 AS weight
FROM (
    SELECT
        COLUMNS([coalesce(segment_column, basket_column)]) AS segment,
        COLUMNS([basket_column]) AS basket,
        COLUMNS([item_column]) AS item
    FROM query_table(source)
)
WHERE CASE
    WHEN ends_with(typeof(item), ']')
    THEN error('item_column ' || item_column || ' holds lists. Give a source with one item per row: unnest makes one.')
    ELSE basket IS NOT NULL
END;

-- name: checked
-- An argument as a DOUBLE, or an error if it is not valid. It is cast by way of text, so that a long DECIMAL is rounded
-- only once.
--   $argument  the macro's parameter
--   $valid     a condition on its `number`
--   $demand    the error message, with {} for the value
(
    SELECT CASE
        WHEN typed IS NULL OR $valid THEN number
        ELSE error(format($demand, typed))
    END
    FROM (SELECT typed, TRY_CAST(typed AS DOUBLE) AS number FROM (SELECT CAST($argument AS VARCHAR) AS typed))
);

-- name: sqlrules_options
-- The arguments, checked and with their defaults. They take new names, as a parameter hides any column of its own.
--   $min_support, $min_baskets, $max_length, $max_results  the arguments, passed through `checked`
--   $support, $count, $results, $endless  the defaults
--   $of_rules  rule_options, or nothing
SELECT
    $of_rules
    coalesce(given_support, CASE WHEN given_count IS NULL THEN $support ELSE 0 END) AS least_support,
    coalesce(given_count, CASE WHEN given_support IS NULL OR segment_column IS NOT NULL THEN $count ELSE 1 END) AS least_count,
    least(given_length, $endless) AS depth,
    coalesce(given_results, $results) AS most_results
FROM (
    SELECT
        $min_support AS given_support,
        $min_baskets::BIGINT AS given_count,
        $max_length::BIGINT AS given_length,
        $max_results::BIGINT AS given_results
);

-- name: rule_options
-- The columns of sqlrules_options that only sqlrules_mine has.
--   $min_confidence, $min_lift, $max_consequent  the arguments, passed through `checked`
--   $confidence, $endless  the defaults
coalesce($min_confidence, $confidence) AS least_confidence,
coalesce($min_lift, 0) AS least_lift,
least($max_consequent::BIGINT, $endless) AS longest_consequent,;

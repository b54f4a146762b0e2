-- Finding the type of a column of text from all of its values.

-- name: first_values
-- The first values of a key column, which are enough to see whether it holds dates.
--   $cells, $column  a file's table, and one of its columns
SELECT $column FROM $cells AS cells WHERE $column IS NOT NULL LIMIT 1000;

-- name: readings
-- Each distinct value of a column of text, read in every way that might fit, or NULL where one does not:
-- as a number with a decimal point or comma, a date with the day or month first, a spreadsheet's or a database's
-- number of a day, a time of day, or true/false.
--   $cells, $column                         a file's table, and one of its columns
--   $number                                 a pattern for a number with a decimal point
--   $day_first, $month_first, $month_names  lists of formats for strptime
WITH texts AS (
    SELECT DISTINCT $column COLLATE "binary" AS text FROM $cells WHERE $column IS NOT NULL
), sorted AS (
    SELECT
        text,
        regexp_matches(text, '^\d{4}[-/.]\d\d?[-/.]\d\d?($$|[ T])') AS year_first,
        regexp_matches(text, '^\d\d?[-/.]\d\d?[-/.](\d\d|\d{4})($$|,? )') AS year_last,
        -- Drop any currency sign, and write (5), 5- and −5 as -5.
        CASE
            WHEN year_first OR year_last THEN NULL
            WHEN regexp_full_match(text, '-?[\d.,]+') THEN text
            ELSE regexp_replace(
                regexp_replace(replace(text, '−', '-'), ' ?\p{Sc} ?', ''), '^\((.*)\)$$|^(.*)-$$', '-\1\2'
            )
        END AS signed
    FROM texts
), prepared AS (
    SELECT
        *,
        translate(signed, '.,', ',.') AS swapped,
        CASE WHEN year_last THEN regexp_replace(text, '^(\d+).(\d+).(\d+),?', '\1/\2/\3') END AS slashed,
        CASE
            WHEN year_first AND regexp_matches(text, ':\d\d(\.\d+)? ?(Z|UTC|[-+][\d:]+)$$')
                THEN make_timestamp(epoch_us(TRY_CAST(text AS TIMESTAMPTZ)))
            WHEN year_first THEN TRY_CAST(regexp_replace(text, '^(\d+).(\d+).', '\1-\2-') AS TIMESTAMP)
            WHEN regexp_matches(text, '^(\d\d?[- ]\pL{3,9},?[- ]|\pL{3,9} \d\d?,? )\d\d')
                THEN try_strptime(translate(text, '-,', '/'), $month_names)
        END AS moment
    FROM sorted
)
SELECT
    text,
    lower(text) IN ('na', 'n/a', '#n/a', 'nan', 'null', 'none', '\n', '-', '?') AS missing,
    CASE WHEN regexp_full_match(signed, $number) THEN regexp_replace(signed, '^\+|[, ''’]', '', 'g') END AS point,
    CASE WHEN regexp_full_match(swapped, $number) THEN regexp_replace(swapped, '^\+|[, ''’]', '', 'g') END AS comma,
    coalesce(moment, try_strptime(slashed, $day_first)) AS dmy,
    -- Nobody writes the month first with points.
    coalesce(moment, CASE WHEN NOT regexp_matches(text, '^\d+\.') THEN try_strptime(slashed, $month_first) END) AS mdy,
    CASE
        WHEN regexp_full_match(text, '[2-7]\d{4}([.,]\d+)?')
            THEN TIMESTAMP '1899-12-30' + to_seconds(round(CAST(replace(text, ',', '.') AS DOUBLE) * 86400))
        WHEN regexp_full_match(text, '\d{8}') THEN try_strptime(text, '%Y%m%d')
    END AS day_number,
    CASE WHEN regexp_full_match(text, '\d\d?:\d\d(:\d\d(\.\d+)?)?( [AaPp][Mm])?')
        THEN coalesce(CAST(try_strptime(text, ['%I:%M %p', '%I:%M:%S %p']) AS TIME), TRY_CAST(text AS TIME))
    END AS clock,
    CASE lower(text) WHEN 'true' THEN true WHEN 'false' THEN false END AS flag
FROM prepared;

-- name: verdict
-- One row on how well the best reading fits. Columns: its narrowest type, whether it fits most values, a value that it
-- does not fit, a value that the rival reads differently, and a mark for a missing value. Numbers without a fraction
-- are BIGINT, and timestamps that are all midnights are DATE.
--   $readings      the rows of `readings`
--   $best, $rival  two of its columns, which fit equally many values; they may be the same
--   $has_point     whether the file surely uses a decimal point, so that 1.234 cannot mean 1234
SELECT
    CASE any_value(typeof($best)) FILTER ($best IS NOT NULL)
        WHEN 'VARCHAR' THEN if(bool_and(regexp_full_match(CAST($best AS VARCHAR), '-?\d+')), 'BIGINT', 'DOUBLE')
        WHEN 'TIMESTAMP' THEN if(bool_and(ends_with(CAST($best AS VARCHAR), ' 00:00:00')), 'DATE', 'TIMESTAMP')
        WHEN 'TIME' THEN 'TIME'
        WHEN 'BOOLEAN' THEN 'BOOLEAN'
    END,
    2 * count($best) >= count(*) FILTER (NOT missing) AND count($best) > 0,
    min(text) FILTER ($best IS NULL AND NOT missing),
    min(text) FILTER ($best <> $rival AND (contains(text, ',') OR NOT $has_point)),
    min(text) FILTER (missing)
FROM $readings;

-- name: item_spellings
-- Each distinct value of a wide file's column, with its spelling as an item, which is the one that a frame would give:
-- 1.50 becomes 1.5. Codes such as 1-2-03 and 1:18 stay as they are.
--   $readings  the rows of `readings`
--   $best      the name of the reading to take where two disagree, or NULL for neither
SELECT
    text,
    CASE
        WHEN regexp_full_match(text, '\d\d?([-.]\d\d?[-.]|:)\d\d') THEN text
        WHEN $best = 'day_number' AND day_number IS NOT NULL THEN replace(CAST(day_number AS VARCHAR), ' 00:00:00', '')
        WHEN regexp_full_match(number, '-?\d+') THEN number
        WHEN number IS NOT NULL THEN regexp_replace(CAST(CAST(number AS DOUBLE) + 0 AS VARCHAR), '\.0$$', '')
        WHEN moment IS NOT NULL THEN regexp_replace(CAST(moment AS VARCHAR), ' 00:00:00$$', '')
        ELSE coalesce(CAST(clock AS VARCHAR), CAST(flag AS VARCHAR), text)
    END AS item
FROM (
    SELECT
        *,
        if(point <> comma, CASE $best WHEN 'point' THEN point WHEN 'comma' THEN comma END, coalesce(point, comma)) AS number,
        if(dmy <> mdy, CASE $best WHEN 'dmy' THEN dmy WHEN 'mdy' THEN mdy END, coalesce(dmy, mdy)) AS moment
    FROM $readings
);

-- name: cast_suffices
-- Whether a plain cast reads every value as the chosen reading does.
--   $readings, $reading  the rows of `readings`, and one of its columns
--   $type                the column's type
SELECT bool_and(TRY_CAST(text AS $type) IS NOT DISTINCT FROM CAST($reading AS $type)) FROM $readings;

-- name: looked_up
-- A cell's typed value, looked up among the readings because a plain cast would not give it.
--   $readings, $reading  the rows of `readings`, and one of its columns
--   $cell, $type         the text, and the column's type
(SELECT CAST(known.$reading AS $type) FROM $readings AS known WHERE known.text = $cell);

-- name: typed
-- The rows of a file's table, with types for the columns that need them.
--   $cells    the table of text
--   $columns  the table's columns, some cast to a type, and the text copies of keys and items under new names
SELECT $columns FROM $cells AS cells;

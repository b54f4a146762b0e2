-- Finding the type of a column of text from all of its values.

-- name: first_values
-- Enough of a key column to see whether it holds dates.
--   $cells, $column  a file's table, and one of its columns
SELECT $column FROM $cells WHERE $column IS NOT NULL LIMIT 1000;

-- name: readings
-- Each distinct value of a column of text, read in every way that might fit, or NULL where one does not:
-- as a number with a decimal point or comma, a date with the day or month first, a time of day, or true/false.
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
        -- Without a currency sign, and with the minus of (5), 5- and −5 in front.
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
    CASE WHEN regexp_full_match(text, '\d\d?:\d\d(:\d\d(\.\d+)?)?( [AaPp][Mm])?')
        THEN coalesce(CAST(try_strptime(text, ['%I:%M %p', '%I:%M:%S %p']) AS TIME), TRY_CAST(text AS TIME))
    END AS clock,
    CASE lower(text) WHEN 'true' THEN true WHEN 'false' THEN false END AS flag
FROM prepared;

-- name: tally
-- How many distinct values a column has, one of its marks for "missing", and how many values each reading fits.
--   $readings  from `readings`
--   $counts    a count of each reading
SELECT count(*) FILTER (NOT missing), min(text) FILTER (missing), $counts FROM $readings;

-- name: stray_value
-- A value that does not fit the reading which fits most.
--   $readings, $reading  from `readings`, and one of its columns
SELECT min(text) FROM $readings WHERE $reading IS NULL AND NOT missing;

-- name: ambiguous_value
-- A value on which two readings disagree, though both fit the whole column.
--   $readings, $one, $other  from `readings`, and two of its columns
SELECT text FROM $readings WHERE $one <> $other ORDER BY contains(text, ',') DESC, text ASC LIMIT 1;

-- name: all_whole
-- Whether no number has a fraction.
--   $readings, $reading  from `readings`, and one of its columns of numbers
SELECT bool_and(regexp_full_match($reading, '-?\d+')) FROM $readings;

-- name: all_midnight
-- Whether no date has a time of day.
--   $readings, $reading  from `readings`, and one of its columns of dates
SELECT bool_and($reading = date_trunc('day', $reading)) FROM $readings;

-- name: cast_suffices
-- Whether a plain cast reads every value as the chosen reading does.
--   $readings, $reading  from `readings`, and one of its columns
--   $type                the column's type
SELECT bool_and(TRY_CAST(text AS $type) IS NOT DISTINCT FROM CAST($reading AS $type)) FROM $readings;

-- name: looked_up
-- A cell's value, where a plain cast would not give it.
--   $readings, $reading  from `readings`, and one of its columns
--   $cell, $type         the text, and the column's type
(SELECT CAST(known.$reading AS $type) FROM $readings AS known WHERE known.text = $cell);

-- name: typed
-- A file's table, with types.
--   $cells    the table of text
--   $typed    the columns that get a type
--   $written  the text of any keys among them, under new names
SELECT * REPLACE ($typed), $written FROM $cells AS cells;

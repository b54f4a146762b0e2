-- Each distinct value of a column of text, read in every way that might fit, or NULL where one does not:
-- as a number with a decimal point or comma, a date with the day or month first, a time of day, or true/false.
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
FROM prepared

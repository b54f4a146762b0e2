-- Cells of text: trimming one, and cutting one that holds a whole basket into its items.

-- name: trimmed
-- A cell without the space around it, and NULL if that leaves nothing. Spellings that no reader can tell
-- apart become one: a no-break space is a space, and an accent joins its letter. Plain cells skip the work.
--   $cell  text that is compared by its bytes
CASE
    WHEN strlen($cell) = length($cell) AND $cell >= '!' AND ascii($cell[-1]) > 32 THEN $cell
    ELSE nullif(nfc_normalize(regexp_replace(
        replace(replace($cell, chr(160), ' '), chr(8239), ' '),
        '^[\s\pZ\x{200B}\x{FEFF}]+|[\s\pZ\x{200B}\x{FEFF}]+$$', '', 'g'
    )), '')
END;

-- name: unquoted
-- Text without the quotes that enclose all of it. A quote inside is doubled or has a backslash, and JSON may spell a letter as \u00e9.
--   $text  a cell, or a whole list
CASE
    WHEN regexp_matches($text, '^(u|np\.str_\()["'']') THEN regexp_replace($text, '^u.(.*).$$|^np.str_\(.(.*).\)$$', '\1\2')
    WHEN $text[1] NOT IN ('"', '''') THEN $text
    WHEN regexp_matches($text, '^".*\\u[[:xdigit:]]{4}') AND json_valid($text) THEN json_extract_string($text, '$$')
    WHEN regexp_full_match($text, '"([^"]|""|\\")*"') THEN regexp_replace($text[2:-2], '["\\]"', '"', 'g')
    WHEN regexp_full_match($text, '''([^'']|''''|\\'')*''') THEN regexp_replace($text[2:-2], '[''\\]''', '''', 'g')
    ELSE $text
END;

-- name: unbracketed
-- A list without the brackets that Python, NumPy, R, PostgreSQL or JSON write around it. Brackets that belong to items,
-- as in `(new) tea, jam (large)`, stay.
--   $text  a whole list
regexp_replace(
    $text,
    '(?s)^(?:(?:ARRAY)?\[((?:"[^"]*"|[^\[\]]|\[[^\[\]]*\])*)\]|(?:frozenset\()?\{([^{}]*)\}\)?'
        || '|(?:c|set|frozenset)\((.*)\)|\((["''].*["''],?|[^()]*,[^()]*|)\))$$',
    '\1\2\3\4'
);

-- name: pieces
-- The list of a text's cells. A separator inside quotes is part of its cell, and if the separator is a space, a run of
-- spaces counts as one.
--   $text                 a list without brackets
--   $separator, $pattern  the mark between cells, and that mark escaped for a regular expression
--   $is_blank             whether `sqlrules_cell`, as it is written, stands for no value
--   $unquoted, $trimmed   the blocks `unquoted` and `trimmed`, applied to `sqlrules_cell`
list_transform(
    CASE
        WHEN NOT regexp_matches($text, '["'']') THEN list_filter(
            string_split($text, $separator),
            lambda sqlrules_cell: (sqlrules_cell <> '' OR $separator <> ' ') AND NOT $is_blank
        )
        ELSE list_transform(
            regexp_extract_all(
                $text || $separator,
                '(?s)[ \r\n]*((?:u|np\.str_\()?(?:"(?:[^"]|""|\\")*"|''(?:[^'']|''''|\\'')*'')\)?|.*?)[ \r\n]*?' || $pattern,
                1
            ),
            lambda sqlrules_cell: CASE WHEN NOT $is_blank THEN $unquoted END
        )
    END,
    lambda sqlrules_cell: $trimmed
);

-- name: is_null_in_list
-- Whether a cell is a missing value as a program writes it. Outside brackets, or in quotes, it may be a name.
--   $cell, $list  a cell as it is written, and the text that it is part of
(trim($cell) IN ('None', 'nan', 'NaN', 'NULL', 'null', 'NA') AND regexp_matches($list, '^\s*"?([\[{]|c\(|\(.*,)'));

-- name: some_items
-- The commonest items, if they are text.
--   $item_counts  each item's count
SELECT item FROM $item_counts
WHERE typeof(item) = 'VARCHAR' AND item IS NOT NULL
GROUP BY item ORDER BY sum(count) DESC, item ASC LIMIT 1000;

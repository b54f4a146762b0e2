-- A cell without the space around it, and NULL if that leaves nothing. Spellings that no reader can tell
-- apart become one: a no-break space is a space, and an accent joins its letter. Plain cells skip the work.
CASE
    WHEN strlen($cell) = length($cell) AND $cell >= '!' AND ascii($cell[-1]) > 32 THEN $cell
    ELSE nullif(nfc_normalize(regexp_replace(
        replace(replace(replace($cell, chr(160), ' '), chr(8239), ' '), chr(13) || chr(10), chr(10)),
        '^[\s\pZ\x{200B}\x{FEFF}]+|[\s\pZ\x{200B}\x{FEFF}]+$$', '', 'g'
    )), '')
END

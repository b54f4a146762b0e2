-- The lines, with one spelling for each name.
SELECT line.* REPLACE (known.commonest COLLATE "binary" AS $column)
FROM $lines AS line
LEFT JOIN $spellings AS known ON line.$column = known.spelling

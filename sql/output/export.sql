-- A result for other programs: CSV, JSON Lines, a worksheet, and mlxtend's frames.

-- name: database_files
-- Files that no export may replace.
SELECT path FROM duckdb_databases() WHERE path IS NOT NULL;

-- name: large_number
-- A row, if a column of integers has a value that other programs would round.
--   $rows, $values  a part of the result, and each value of the column
--   $largest        the largest that is safe
SELECT 1 FROM (SELECT $values AS value FROM $rows) WHERE abs(CAST(value AS DOUBLE)) > $largest LIMIT 1;

-- name: csv_json
-- JSON without a semicolon. In many countries Excel starts a new cell at one, even between quotes.
--   $value  a text or a list
replace(CAST(to_json($value) AS VARCHAR) COLLATE "binary", ';', '\u003b');

-- name: csv_text
-- Text for a CSV cell. If a spreadsheet could read it as a formula, or split a formula off it, it becomes a JSON string.
-- So does text that begins with a quote, which leaves one way to read every cell.
--   $value, $as_json  the text, and its `csv_json`
CASE
    WHEN regexp_matches($value, '^[=+\-@"\pZ\x{FF1D}\x{FF0B}\x{FF0D}\x{FF20}]|[;\pC]') THEN $as_json
    ELSE $value
END;

-- name: json_lines
-- Each row as a JSON object, in UTF-8.
--   $rows  any rows
SELECT encode(CAST(to_json(line) AS VARCHAR)) FROM $rows AS line;

-- name: rule_id_as_text
-- An answer for the command line's --json. JavaScript would round a rule_id.
--   $rows  the answer
SELECT * REPLACE (CAST(rule_id AS VARCHAR) AS rule_id) FROM $rows;

-- name: readable_list
-- A list as one line of CSV: bread, "salt, coarse". Only an item that would be misread is quoted.
--   $items  a list of texts
array_to_string(
    list_transform(
        $items,
        lambda item: CASE
            WHEN strlen(item) = 0 OR regexp_matches(item, '^[" ]|[,\r\n]')
                THEN '"' || regexp_replace(item, '"', '""', 'g') || '"'
            ELSE item
        END
    ),
    ', '
);

-- name: longest_cell
-- The most characters in any of these cells, counted as Excel does: an emoji is two.
--   $rows, $cells  a worksheet's rows, and a list of one row's texts
--   $limit         the length up to which a cell is sure to fit
SELECT coalesce(max(length(regexp_replace(cell, '[\x{10000}-\x{10FFFF}]', '..', 'g'))), 0)
FROM (SELECT unnest($cells) AS cell FROM $rows)
WHERE strlen(cell) > $limit;

-- name: mlxtend_rules
-- The columns of mlxtend's association_rules. Where a measure is undefined, mlxtend has a value of its own.
--   $measures, $segment  the rules with all measures, and a row's segment
SELECT
    $segment AS segment,
    antecedent AS antecedents,
    consequent AS consequents,
    CAST(antecedent_count AS DOUBLE) / baskets AS "antecedent support",
    CAST(consequent_count AS DOUBLE) / baskets AS "consequent support",
    support,
    confidence,
    lift,
    CAST(1 AS DOUBLE) AS representativity,
    leverage,
    coalesce(conviction, CAST('infinity' AS DOUBLE)) AS conviction,
    coalesce(zhang, 0) AS zhangs_metric,
    jaccard,
    coalesce(certainty, 0) AS certainty,
    kulczynski
FROM (SELECT *, round(count / support) AS baskets FROM $measures);

-- name: mlxtend_itemsets
-- The columns of mlxtend's fpgrowth.
--   $itemsets, $segment  the itemsets, and a row's segment
SELECT $segment AS segment, support, items AS itemsets FROM $itemsets;

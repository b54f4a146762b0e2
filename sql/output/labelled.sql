-- Rows with their labels, in the order in which they came.
SELECT $columns
FROM (SELECT *, row_number() OVER () AS place FROM ($rows)) AS unlabelled
$joins
ORDER BY place ASC

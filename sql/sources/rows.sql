-- The source's rows that meet `where`, under the column names that all later steps use.
SELECT
    $segment AS segment,
    $basket AS basket,
    $item AS item,
    $weight AS weight,
    $carried
FROM (SELECT * FROM $source WHERE $where)

-- A cart holds its items' ancestors too.
SELECT item FROM ($cart)
UNION ALL
SELECT ancestor FROM $levels WHERE $caseless(item) COLLATE "binary" IN (SELECT $caseless(item) FROM ($cart))

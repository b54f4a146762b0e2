-- Each item's ancestors, so that a cart of items can meet rules about their categories.
-- Going through bytes takes off the collation.
SELECT decode(encode(item)) AS item, decode(encode(other)) AS ancestor
FROM (SELECT DISTINCT item, other FROM ($kin))
WHERE item <> other AND item IN (SELECT item FROM $lines WHERE NOT is_ancestor)

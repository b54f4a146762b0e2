-- Each item's ancestors, so that a cart of items can meet rules about their categories.
SELECT item, other AS ancestor
FROM (SELECT DISTINCT item, other FROM $pairs)
WHERE item <> other AND item IN (SELECT item FROM $lines WHERE NOT is_ancestor)

-- How each node is reached: from its parent, by one more item.
SELECT len(child.ids) AS depth, parent.node AS parent, child.ids[-1] AS id, child.node
FROM $paths AS child
LEFT JOIN $paths AS parent ON parent.ids = child.ids[:len(child.ids) - 1]
ORDER BY depth ASC

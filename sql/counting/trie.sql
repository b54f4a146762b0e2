-- A trie of the itemsets to look for. Ids ascend from the rarest item, and so does each path.

-- name: itemsets
-- Each itemset as the ascending list of its ids.
--   $members  owner, part, id: a row for each item of each itemset
SELECT owner, part, list_sort(list(id), 'ASC') AS ids FROM $members GROUP BY owner, part;

-- name: nodes
-- A node for every prefix of an itemset.
--   $itemsets  the rows of `itemsets`
WITH prefixes AS (
    SELECT DISTINCT unnest(list_transform(ids, lambda id, length: ids[:length])) AS ids
    FROM (SELECT DISTINCT ids FROM $itemsets)
)
SELECT CAST(row_number() OVER () AS INTEGER) AS node, ids FROM prefixes;

-- name: edges
-- How each node is reached: from its parent, by one more item.
--   $nodes  the rows of `nodes`
SELECT len(child.ids) AS depth, parent.node AS parent, child.ids[-1] AS id, child.node
FROM $nodes AS child
LEFT JOIN $nodes AS parent ON parent.ids = child.ids[:len(child.ids) - 1]
ORDER BY depth ASC;

-- name: ends
-- The node at which each itemset's path ends.
--   $itemsets, $nodes  the rows of those two blocks
SELECT owner, part, node FROM $itemsets JOIN $nodes USING (ids);

-- name: depth
-- The length of the trie's longest path.
--   $edges  the rows of `edges`
SELECT coalesce(max(depth), 0) FROM $edges;
